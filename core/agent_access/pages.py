"""A conversation in pages of bounded size."""

from __future__ import annotations

from msgspec import Struct

from ..errors import HangarError
from ..model.session import Session
from ..model.transcript import Transcript
from ..search.recall import key_words
from ..text.cleaning import first_bytes
from ..text.highlight import Highlighter
from ..views.wording import OUTCOME_MARKS, call_summary, ending_summary, speaker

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
    session: Session, transcript: Transcript, query: str | None, offset: int
) -> SessionPage:
    """From an offset, or around the best match for a query that lies after it."""
    text = "\n\n".join(_blocks(session, transcript))
    if not 0 <= offset <= max(0, len(text) - 1):
        raise HangarError(f"The offset must be from 0 to {max(0, len(text) - 1)} for this session.")
    match = _best_match(text, query, offset) if query else None
    start = offset if match is None else max(offset, match - _CONTEXT_BEFORE)
    # Counted in bytes, so that a page of Japanese is no larger than one of English.
    page = first_bytes(text[start:], PAGE_LENGTH)
    return SessionPage(page, start, start + len(page), len(text), not query or match is not None)


def _best_match(text: str, query: str, offset: int) -> int | None:
    marks = Highlighter(frozenset(key_words(query)))
    best, most, position = None, 0, offset
    for line in text[offset:].splitlines(keepends=True):
        if marks and marks.is_in(line) and (variety := marks.variety(line)) > most:
            best, most = position + marks.spans(line)[0][0], variety
        position += len(line)
    return best


def _blocks(session: Session, transcript: Transcript) -> list[str]:
    blocks = []
    for message in transcript.messages:
        calls = (
            f"{OUTCOME_MARKS[call.outcome]} {call_summary(call, session.folder)}"
            for call in message.all_tool_calls()
        )
        name = "User" if message.role == "user" else speaker(session)
        blocks.append(
            "\n".join(filter(None, [f"[{name}]", *calls, message.content, ending_summary(message)]))
        )
    return blocks
