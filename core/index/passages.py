"""Cuts a session into passages. Nothing unredacted gets past this module."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..model.detail import Detail
from ..model.passage import PROMPT_END, Passage, PassageKind
from ..model.session import Session
from ..model.transcript import ToolCall, Transcript
from ..model.turns import Turn
from ..text.diffs import changed_lines
from ..text.quoting import is_hangars, without_quotations
from ..text.redaction import head_and_tail, make_safe

WHOLE_SESSION = -1
"""The turn of a passage that belongs to none, and is written anew whenever its session changes."""

_SAID_LENGTH = 900
_PRINTED_LENGTH = 3000
_OUTPUT_HEAD, _OUTPUT_TAIL = 500, 700


def _output_to_index(call: ToolCall) -> str:
    """All of a failure's output, and the ends of another command's, but no file that was read."""
    if call.outcome == "failed":
        return call.output
    return head_and_tail(call.output, _OUTPUT_HEAD, _OUTPUT_TAIL) if call.command else ""


FOR_INDEX = Detail(_output_to_index, diffs=True)


def turn_passages(number: int, turn: Turn) -> Iterator[Passage]:
    reply = turn.reply
    calls = [call for call in reply.all_tool_calls() if not is_hangars(call)]
    answers = [reply.content, *(call.answer for call in calls if call.answer), reply.error]
    prompt_pieces = _pieces(_safe([turn.prompt]), _SAID_LENGTH)
    answer_pieces = _pieces(_safe(answers), _SAID_LENGTH)
    opening = PROMPT_END.join([next(prompt_pieces, ""), next(answer_pieces, "")])
    yield Passage(number, PassageKind.OPENING, opening)
    pieces = {
        PassageKind.PROMPT: prompt_pieces,
        PassageKind.ANSWER: answer_pieces,
        PassageKind.THINKING: _pieces(_safe([reply.thinking]), _SAID_LENGTH),
    }
    if calls or turn.attachments:
        pieces |= _work_pieces(calls, turn.attachments)
    for kind, texts in pieces.items():
        for text in texts:
            yield Passage(number, kind, text)


def session_passages(session: Session, transcript: Transcript) -> Iterator[Passage]:
    """What belongs to no turn: what the session is about, its checkpoints and its plan."""
    places = (session.folder, *session.later_folders, session.repository, session.branch)
    about = "\n".join(filter(None, [session.name, *places]))
    yield Passage(WHOLE_SESSION, PassageKind.ABOUT, about)
    summaries = [[each.title, each.summary, each.next_steps] for each in transcript.checkpoints]
    summaries.append([transcript.plan, *(todo.title for todo in transcript.todos)])
    for texts in summaries:
        for text in _pieces(_safe(texts), _SAID_LENGTH):
            yield Passage(WHOLE_SESSION, PassageKind.SUMMARY, text)


def _work_pieces(
    calls: Sequence[ToolCall], attachments: Sequence[str]
) -> dict[PassageKind, Iterator[str]]:
    used, failures, outputs, diffs = list(attachments), [], [], []
    for call in calls:
        used += [call.command] if call.command else call.files
        if call.outcome == "failed":
            failures.append(call.output)
        elif call.output:
            outputs.append(call.output)
        if call.diff:
            diffs.append(call.diff)
    # A secret may be known only by a line that the diff leaves unchanged.
    changed = [line.strip() for diff in diffs for line in changed_lines(make_safe(diff))]
    return {
        PassageKind.COMMANDS: _pieces(_safe(used), _SAID_LENGTH),
        PassageKind.FAILURE: _pieces(_safe(failures), _PRINTED_LENGTH),
        PassageKind.OUTPUT: _pieces(without_quotations(_distinct(outputs)), _PRINTED_LENGTH),
        PassageKind.DIFF: _pieces(_distinct(changed), _PRINTED_LENGTH),
    }


def _safe(texts: Iterable[str]) -> str:
    return without_quotations(_distinct([make_safe(text) for text in dict.fromkeys(texts) if text]))


def _distinct(texts: Iterable[str]) -> str:
    """The texts, each once: agents run the same command and print the same lines over and over."""
    return "\n".join(dict.fromkeys(texts))


def _pieces(text: str, length: int) -> Iterator[str]:
    """Pieces of about this length. Lines stay whole if they can, so a pasted one is found."""
    start = 0
    while len(text) - start > length * 4 // 3:
        end = text.find("\n", start + length * 2 // 3, start + 2 * length)
        if end < 0:
            end = text.find(" ", start + length, start + 2 * length)
        if end < 0:
            end = start + 2 * length
        yield text[start:end]
        start = end
    if rest := text[start:].strip():
        yield rest
