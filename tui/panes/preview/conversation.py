"""A session's conversation as a document, with a section for each turn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from msgspec.structs import replace
from rich.segment import Segment
from rich.style import Style

from ....core.model.session import Session
from ....core.model.transcript import Notice, Part, Question, Thinking, ToolCall
from ....core.text.cleaning import counted, last_segment, sanitise
from ....core.text.times import local_time
from ....core.views import wording
from ....core.views.conversation import Conversation, Field, NumberedTurn, Position, script_of
from ....core.views.matches import Matcher, matching_lines
from ...themes import Palette
from ...widgets.cells import clip
from . import code
from .blocks import (
    Block,
    Document,
    Item,
    Margin,
    faint,
    line_block,
    notice_block,
    plain_blocks,
    rich_lines,
    template,
)
from .facts import facts_of
from .folds import Folds
from .lines import Line, wrap_prose
from .markdown import markdown_blocks

_LINES_IN_A_TURN = 20
_GLIMPSED_LINES = 3
_NAMED_FILES = 2
_BOLD = Style(bold=True)
_PROMPT_RAIL: Margin = (("▎ ", lambda palette: palette.primary),)
_QUESTION_RAIL: Margin = (("▎ ", lambda palette: palette.accent),)
_WORK_RAIL: Margin = (("▎ ", faint),)
_INDENT: Margin = (("  ", faint),)


def arrow(is_open: bool) -> str:
    return "▾" if is_open else "▸"


class ConversationDocument(Document):
    def __init__(
        self,
        session: Session,
        conversation: Conversation,
        reasons: Mapping[str, str],
        folds: Folds,
        restore_key: str,
    ) -> None:
        super().__init__()
        self._conversation, self._reasons, self._folds = conversation, reasons, folds
        self._session, self._restore_key = session, restore_key
        self.section_count = conversation.turn_count + 1

    def guess_height(self) -> int:
        return _LINES_IN_A_TURN

    def matches(self, section: int, matcher: Matcher) -> list[Position]:
        return list(matching_lines(self._conversation.texts_where(section, matcher.is_in), matcher))

    def folds_over(self, position: Position) -> list[Position]:
        parts = self._conversation.turn(position.section).reply.parts
        first = position.part
        if not (0 < first <= len(parts) and _is_work(parts[first - 1])):
            return []
        while first > 1 and _is_work(parts[first - 2]):
            first -= 1
        folds = [Position(position.section, first, field=Field.GROUP)]
        if position.field > Field.TEXT:
            folds.append(position.start_of(Field.TEXT))
        if code.may_be_folded(position):
            folds.append(position.start_of(position.field))
        return folds

    def build(self, section: int) -> Iterator[Block]:
        turn = self._conversation.turn(section)
        yield from self._prompt_blocks(turn) if turn.prompt else self._opening_blocks()
        ending = wording.ending_summary(turn.reply)
        if turn.reply.parts or ending:
            speaker = wording.speaker(self._session)
            like = template(Position(section, 1), gap=True)
            yield line_block(lambda palette: [Segment(speaker, palette.secondary + _BOLD)], like)
        numbered = enumerate(turn.reply.parts, 1)
        for is_work, run in groupby(numbered, key=lambda pair: _is_work(pair[1])):
            parts = [(Position(section, number, field=Field.TEXT), part) for number, part in run]
            if is_work:
                yield from self._work_blocks(parts)
            else:
                yield from (block for at, part in parts for block in _said_blocks(at, part))
        if ending:
            has_failed = turn.reply.ending == "failed"
            yield line_block(
                lambda palette: [Segment(ending, palette.bad if has_failed else palette.accent)],
                template(Position(section, len(turn.reply.parts) + 1, field=Field.TEXT)),
            )

    def _opening_blocks(self) -> Iterator[Block]:
        yield Block(self._draw_facts, height=2)
        problems = self._conversation.outcome.problems or self._session.problems
        loss = wording.loss_explanation(self._session, f"Press {self._restore_key}")
        notices = [wording.state_explanation(self._session), loss, *map(str, problems)]
        for number, notice in enumerate(filter(None, notices), 1):
            yield notice_block(sanitise(notice), Position(step=number))

    def _draw_facts(self, width: int, palette: Palette) -> list[Line]:
        return rich_lines(facts_of(self._session, self._reasons, width, palette), width)

    def _prompt_blocks(self, turn: NumberedTurn) -> Iterator[Block]:
        assert turn.prompt
        at = Position(turn.number, field=Field.TEXT)
        item = Item(at, "prompt", turn.prompt.content)
        heading = partial(_draw_turn_heading, turn, self._conversation.new_days.get(turn.number))
        yield Block(heading, Position(turn.number), gap=True)
        yield from markdown_blocks(item.text, template(at, _PROMPT_RAIL, item))
        if turn.prompt.attachments:
            margin = (*_PROMPT_RAIL, ("+ ", faint))
            names = "\n".join(turn.prompt.attachments)
            yield from plain_blocks(names, faint, template(at._replace(step=1), margin))

    def _work_blocks(self, parts: Sequence[tuple[Position, Part]]) -> Iterator[Block]:
        group = parts[0][0].start_of(Field.GROUP)
        is_open = self._folds.is_open(group)
        item = Item(group, "", fold=group, is_open=is_open)
        draw = partial(_draw_group, [part for _, part in parts], is_open)
        yield Block(draw, group, item=item, is_handle=True)
        if not is_open:
            return
        for at, part in parts:
            if isinstance(part, ToolCall):
                for step, call in enumerate((part, *part.steps)):
                    margin = (*_WORK_RAIL, *_INDENT) if step else _WORK_RAIL
                    yield from self._call_blocks(at._replace(step=step), call, margin)
            else:
                like = template(at, _WORK_RAIL, Item(at, "thinking", part.text))
                yield from plain_blocks(
                    part.text, lambda palette: palette.muted + Style(italic=True), like
                )

    def _call_blocks(self, at: Position, call: ToolCall, margin: Margin) -> Iterator[Block]:
        is_open = self._folds.is_open(at)
        summary = wording.call_summary(call, self._session.folder)
        if call.command:
            item = Item(at, "command", call.command, at, is_open)
        elif call.files:
            item = Item(at, "path", "\n".join(call.files), at, is_open)
        else:
            item = Item(at, "call", summary, at, is_open)
        draw = partial(_draw_call, call, summary, is_open)
        yield Block(draw, at, margin=margin, item=item, is_handle=True)
        margin = (*margin, *_INDENT)
        if is_open:
            yield from self._result_blocks(item, call, margin)
        elif glimpse := (call.answer or call.output).strip():
            draw = partial(_draw_glimpse, glimpse.rsplit("\n", _GLIMPSED_LINES)[-_GLIMPSED_LINES:])
            yield Block(draw, at.start_of(Field.OUTPUT), margin=margin, item=item)

    def _result_blocks(self, owner: Item, call: ToolCall, margin: Margin) -> Iterator[Block]:
        def like(at: Position, noun: str, text: str) -> Block:
            return template(at, margin, replace(owner, position=at, noun=noun, text=text))

        command_at, diff_at, output_at, answer_at = (
            owner.position.start_of(each)
            for each in (Field.COMMAND, Field.DIFF, Field.OUTPUT, Field.ANSWER)
        )
        diff, output = map(self._conversation.text_at, (diff_at, output_at))
        if script := script_of(call):
            yield from code.code_blocks(script, "bash", template(command_at, margin, owner))
        if diff:
            is_unfolded = self._folds.is_open(diff_at)
            yield from code.diff_blocks(diff, is_unfolded, like(diff_at, "diff", diff))
        if output.strip():
            is_unfolded = self._folds.is_open(output_at)
            yield from code.output_blocks(output, is_unfolded, like(output_at, "output", output))
        if call.answer:
            yield from markdown_blocks(call.answer, like(answer_at, "answer", call.answer))
        if not (diff or output.strip() or call.answer):
            nothing = template(output_at, margin, owner)
            yield from plain_blocks("No output was recorded.", faint, nothing)


def _is_work(part: Part) -> bool:
    return isinstance(part, Thinking | ToolCall)


def _said_blocks(at: Position, part: Part) -> Iterator[Block]:
    assert not isinstance(part, ToolCall)
    if isinstance(part, Notice):
        like = template(at, _QUESTION_RAIL, Item(at, "notice", part.text))
        return plain_blocks(part.text, lambda palette: palette.accent, like)
    if isinstance(part, Question):
        like = template(at, _QUESTION_RAIL, Item(at, "question", part.text))
        return markdown_blocks(part.text, like)
    return markdown_blocks(part.text, template(at, item=Item(at, "answer", part.text)))


def _draw_turn_heading(
    turn: NumberedTurn, day: str | None, width: int, palette: Palette
) -> list[Line]:
    when = f"  {local_time(turn.at)[-5:]}" if turn.at else ""
    segments = [
        Segment("You", palette.primary + _BOLD),
        Segment(f"{when}  #{turn.number}", palette.faint),
    ]
    if day:
        segments.append(Segment(f"  {day}", palette.accent))
    rule = "─" * (width - sum(len(each.text) for each in segments) - 1)
    style = palette.accent if day else palette.faint + Style(dim=True)
    return [Line(segments, ending=[Segment(f" {rule}", style)])]


def _draw_group(parts: Sequence[Part], is_open: bool, width: int, palette: Palette) -> list[Line]:
    calls = [part for part in parts if isinstance(part, ToolCall)]
    labels = []
    if len(calls) < len(parts):
        labels.append(f"{arrow(is_open)} thinking")
    if calls:
        labels.append(f"{arrow(is_open)} {counted(len(calls), 'tool')}")
    segments = [Segment("  ".join(labels), palette.faint)]
    if failed := sum(1 for call in calls if call.outcome == "failed"):
        segments += [Segment(" · ", palette.faint), Segment(f"{failed} failed", palette.bad)]
    edits = (each for call in calls for each in (call, *call.steps) if each.did_edit)
    if names := list(dict.fromkeys(last_segment(path) for edit in edits for path in edit.files)):
        more = f" and {len(names) - _NAMED_FILES} more" if len(names) > _NAMED_FILES else ""
        edited = f" · edited {', '.join(names[:_NAMED_FILES])}{more}".replace("\n", " ")
        room = width - sum(len(each.text) for each in segments)
        segments.append(Segment(clip(edited, room), palette.faint))
    return [Line(segments)]


def _draw_call(
    call: ToolCall, summary: str, is_open: bool, width: int, palette: Palette
) -> list[Line]:
    mark_style = {"ok": palette.good, "failed": palette.bad}.get(call.outcome, palette.faint)
    mark = Segment(f"{wording.OUTCOME_MARKS[call.outcome]} ", mark_style)
    if script_of(call):  # Opening the call shows all of it.
        summary = clip(summary.expandtabs(1), width - 2)
    style = _BOLD if is_open else palette.muted
    first, *rest = wrap_prose([Segment(summary, style)], width - 2)
    return [first.behind([mark]), *(line.behind([Segment("  ")]) for line in rest)]


def _draw_glimpse(texts: Sequence[str], width: int, palette: Palette) -> list[Line]:
    """The end of a failure's output, or of a sub-agent's answer, under a call that is closed."""
    cut = (clip(text[: 2 * width].expandtabs(1), width) for text in texts)
    return [Line([Segment(text, palette.faint)], line=number) for number, text in enumerate(cut)]
