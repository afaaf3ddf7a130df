"""A conversation in pages of bounded size."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from ..errors import HangarError
from ..model.session import Session
from ..model.transcript import Message, Thinking, ToolCall, Transcript
from ..text.cleaning import first_bytes
from ..text.diffs import lines_of
from ..text.highlight import Highlighter
from ..views import wording
from ..views.changes import file_diffs

PAGE_LENGTH = 6000
_CONTEXT_BEFORE = 1000


class SessionPage(Struct, frozen=True):
    text: str
    start: int
    end: int
    total: int
    found: bool
    """False if a query was given and none of its words are there."""


def page_of(
    session: Session, transcript: Transcript, query: str | None, offset: int, full: bool = False
) -> SessionPage:
    """The page at an offset, or around the best match for a query that lies after it.

    `full` adds output and diffs, which makes a longer text with offsets of its own.
    """
    text = "\n\n".join(_blocks(session, transcript, full))
    if not 0 <= offset <= max(0, len(text) - 1):
        raise HangarError(f"The offset must be from 0 to {max(0, len(text) - 1)} for this session.")
    match = _best_match(text, query, offset) if query else None
    start = offset if match is None else max(offset, match - _CONTEXT_BEFORE)
    # Counted in bytes, so that a page of Japanese is no larger than one of English.
    page = first_bytes(text[start:], PAGE_LENGTH)
    return SessionPage(page, start, start + len(page), len(text), not query or match is not None)


def _best_match(text: str, query: str, offset: int) -> int | None:
    from ..search.recall import key_words  # This loads the index library.

    marks = Highlighter(frozenset(key_words(query)))
    best, most, position = None, 0, offset
    for line in text[offset:].splitlines(keepends=True):
        if marks and marks.is_in(line) and (variety := marks.variety(line)) > most:
            best, most = position + marks.spans(line)[0][0], variety
        position += len(line)
    return best


def _blocks(session: Session, transcript: Transcript, full: bool) -> Iterator[str]:
    for message in transcript.messages:
        yield "\n".join(_message_lines(message, session, full))
    if transcript.plan.strip():
        yield f"[Plan]\n{transcript.plan.strip()}"
    if transcript.todos:
        yield "\n".join(["[Todos]", *map(wording.todo_summary, transcript.todos)])
    if session.commits:
        yield f"[Commits] {', '.join(session.commits)}"
    if session.pull_requests:
        yield f"[Pull requests] {', '.join(session.pull_requests)}"


def _message_lines(message: Message, session: Session, full: bool) -> Iterator[str]:
    yield "[User]" if message.role == "user" else f"[{wording.speaker(session)}]"
    for part in message.parts:
        if isinstance(part, ToolCall):
            yield from _call_lines(part, session.folder, full)
        elif not isinstance(part, Thinking):
            yield part.text
    yield from (f"Attached: {name}" for name in message.attachments)
    if ending := wording.ending_summary(message):
        yield ending


def _call_lines(call: ToolCall, folder: str | None, full: bool) -> Iterator[str]:
    yield f"{wording.OUTCOME_MARKS[call.outcome]} {wording.call_summary(call, folder)}"
    if full:
        diffs = [each.text for each in file_diffs(call, folder)]
        for text in (wording.unabridged_command(call), wording.own_output(call), *diffs):
            yield from (f"  {line}" for line in lines_of(text))
    for step in call.steps:
        yield from _call_lines(step, folder, full)
    yield from (f"  > {line}" for line in lines_of(call.answer))
