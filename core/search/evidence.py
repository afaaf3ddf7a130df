"""The passages that show why a session matched."""

from __future__ import annotations

from ..index import clauses
from ..index.clauses import Clause
from ..index.reader import PassageIndex
from ..index.schema import PRINTED, SAID
from ..model.passage import Passage
from ..text.highlight import Highlighter
from ..text.snippets import excerpt
from .relevance import weighted

_PASSAGES_COMPARED = 4


def best_passages(index: PassageIndex, key: int, clause: Clause) -> list[Passage]:
    """A session's passages that match, best first."""
    in_session = clauses.only_where(clause, clauses.in_sessions([key], [SAID, PRINTED]))
    hits = sorted(index.top(in_session, 2 * _PASSAGES_COMPARED), key=weighted, reverse=True)
    return [index.passage(hit) for hit in hits[:_PASSAGES_COMPARED]]


def snippet_of(passages: list[Passage], highlighter: Highlighter, length: int) -> str:
    """From the first passage that shows the most of the words. It says where that was."""
    options = [
        (passage.place, excerpt(part, highlighter, length))
        for passage in passages
        for part in passage.parts
        if part
    ]
    place, text = max(options, key=lambda pair: highlighter.variety(pair[1]), default=("", ""))
    return f"{place}: {text}" if place else text
