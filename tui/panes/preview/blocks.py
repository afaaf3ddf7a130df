"""The preview's content as a list of blocks, each rendered only when it nears the screen."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from ....core.model.session import Session
from ....core.model.transcript import Message, ToolCall, Transcript
from ....core.text.cleaning import counted, sanitise
from ....core.text.highlight import Highlighter
from ....core.text.times import local_time
from ....core.views import wording
from ...themes import Palette
from .chunks import markdown_chunks

Line = list[Segment]

_OUTPUT_WIDTH = 300


@dataclass(frozen=True, eq=False)
class Block:
    draw: Callable[[Palette], RenderableType]
    text: str = ""
    """The history text in it, by which it is searched and its height is guessed."""
    gap: bool = False
    """Whether a blank line comes first."""
    rail: Callable[[Palette], Style] | None = None
    """The colour of a bar down its left side."""

    def guess_height(self, width: int) -> int:
        return self.gap + 1 + self.text.count("\n") + len(self.text) // (2 * width)

    def render(self, width: int, palette: Palette) -> list[Line]:
        from .markdown import markdown_theme  # Pygments would delay the first paint.

        rail = [Segment("▎ ", self.rail(palette))] if self.rail else []
        console = Console(
            file=io.StringIO(),
            width=max(1, width - 2 * len(rail)),
            height=25,
            theme=markdown_theme(palette),
            legacy_windows=False,
        )
        lines = console.render_lines(self.draw(palette), pad=False)
        if len(lines) > 1 and not any(segment.text for segment in lines[0]):
            del lines[0]  # Rich opens a list or a quotation with a blank line.
        return [[] for _ in range(self.gap)] + [rail + line for line in lines]


def session_blocks(
    session: Session,
    reasons: Mapping[str, str],
    transcript: Transcript,
    details: bool,
    marks: Highlighter,
) -> list[Block]:
    """A reply is unfolded also when its thinking or tools hold a word that the answer lacks."""
    blocks = [Block(partial(_facts, session, reasons), "\n" * 3)]
    if explanation := wording.state_explanation(session):
        blocks.append(notice_block(explanation))
    for problem in transcript.problems or session.problems:
        blocks.append(notice_block(sanitise(str(problem))))
    for message in transcript.messages:
        if message.role == "user":
            blocks += _prompt_blocks(message)
        else:
            blocks += _reply_blocks(
                message, session, details or _hides_match(message, session, marks)
            )
    return blocks


def _hides_match(message: Message, session: Session, marks: Highlighter) -> bool:
    if not marks:
        return False
    calls = (wording.call_summary(call, session.folder) for call in message.all_tool_calls())
    folded = "\n".join([message.thinking, *calls])
    return marks.is_in(folded) and marks.variety(f"{message.content} {folded}") > marks.variety(
        message.content
    )


def notice_block(text: str) -> Block:
    return Block(
        lambda palette: Text(text, palette.accent), gap=True, rail=lambda palette: palette.accent
    )


def _facts(session: Session, reasons: Mapping[str, str], palette: Palette) -> Text:
    def line(*facts: tuple[str | None, Style]) -> Text:
        return Text(" · ", palette.faint).join(Text(text, style) for text, style in facts if text)

    turns = counted(session.turns, "turn") if session.turns else None
    lines = [
        line(
            ("● live" if session.live else None, palette.good),
            (wording.source_label(session), palette.primary),
            (session.repository, palette.muted),
            (session.branch, palette.muted),
        ),
        line((session.folder, palette.faint)),
        line(
            (turns, palette.muted),
            (session.model, palette.muted),
            (local_time(session.updated_at), palette.muted),
        ),
    ]
    if reasons:
        places = (
            Text.assemble((name, palette.secondary), (f" ({why})", palette.faint))
            for name, why in reasons.items()
        )
        lines.append(Text("In ", palette.faint) + Text(", ", palette.faint).join(places))
    if session.note:
        lines.append(Text.assemble(("Note ", palette.faint), (session.note, palette.accent)))
    if session.checkpoint:
        lines.append(
            Text.assemble(("Checkpoint ", palette.faint), (session.checkpoint, palette.muted))
        )
    return Text("\n").join(filter(None, lines))


def _prompt_blocks(message: Message) -> Iterator[Block]:
    def heading(palette: Palette) -> Text:
        when = f"  {local_time(message.at)[-5:]}" if message.at else ""
        return Text.assemble(("You", palette.primary + Style(bold=True)), (when, palette.faint))

    yield Block(heading, gap=True)
    yield from _markdown_blocks(message.content, rail=lambda palette: palette.primary)


def _reply_blocks(message: Message, session: Session, details: bool) -> Iterator[Block]:
    yield Block(partial(_reply_heading, message, wording.speaker(session), details), gap=True)
    if details:
        for chunk, gap in markdown_chunks(message.thinking):
            yield Block(partial(_thinking, chunk), chunk, gap, rail=lambda palette: palette.faint)
        for call in message.tool_calls:
            for indent, each in [("", call), *(("  ", step) for step in call.steps)]:
                text = wording.call_summary(each, session.folder)
                yield Block(
                    partial(_tool_call, each, text, indent),
                    text,
                    rail=lambda palette: palette.faint,
                )
    yield from _markdown_blocks(message.content)
    if ending := wording.ending_summary(message):
        yield Block(
            lambda palette: Text(
                ending, palette.bad if message.ending == "failed" else palette.accent
            )
        )


def _reply_heading(message: Message, speaker: str, details: bool, palette: Palette) -> Text:
    arrow = "▾" if details else "▸"
    heading = Text.assemble((speaker, palette.secondary + Style(bold=True)))
    if message.thinking:
        heading.append(f"  {arrow} thinking", palette.faint)
    if message.tool_calls:
        heading.append(f"  {arrow} {counted(len(message.tool_calls), 'tool')}", palette.faint)
    return heading


def _thinking(text: str, palette: Palette) -> Text:
    return Text(text.rstrip(), palette.muted + Style(italic=True))


def _tool_call(call: ToolCall, summary: str, indent: str, palette: Palette) -> Table:
    mark_style = {"ok": palette.good, "failed": palette.bad}.get(call.outcome, palette.faint)
    output = (
        Text(line[:_OUTPUT_WIDTH], palette.faint)
        for line in (call.answer or call.output).strip().splitlines()[-3:]
    )
    row = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    row.add_row(
        Text(indent + wording.OUTCOME_MARKS[call.outcome], mark_style),
        Text("\n").join([Text(summary, palette.muted), *output]),
    )
    return row


def _markdown_blocks(text: str, rail: Callable[[Palette], Style] | None = None) -> Iterator[Block]:
    for chunk, gap in markdown_chunks(text):
        yield Block(partial(_markdown, chunk), chunk, gap, rail)


def _markdown(text: str, palette: Palette) -> RenderableType:
    from .markdown import ChatMarkdown

    return ChatMarkdown(text, palette)
