"""The passages that show why a session matched."""

from __future__ import annotations

from collections.abc import Collection

from ..index import clauses
from ..index.clauses import Clause
from ..index.reader import Hit, PassageIndex
from ..index.schema import PRINTED, SAID
from ..model.passage import Passage
from ..text.highlight import Highlighter
from ..text.snippets import excerpt
from .relevance import weighted

_PASSAGES_FETCHED, _PASSAGES_COMPARED = 12, 3


def best_passages(
    index: PassageIndex, keys: Collection[int], clause: Clause
) -> dict[int, list[Passage]]:
    """By key, each session's passages that match, best first.

    One search serves them all, since a half-typed word costs as much for one session as for many.
    """
    hits: dict[int, list[Hit]] = {}
    left = set(keys)
    while left:
        wanted = _PASSAGES_FETCHED * len(left)
        found = index.top(
            clauses.only_where(clause, clauses.in_sessions(left, [SAID, PRINTED])), wanted
        )
        for hit in sorted(found, key=weighted, reverse=True):
            hits.setdefault(hit.key, []).append(hit)
        left = left - hits.keys() if len(found) == wanted else set()  # Others crowded these out.
    return {key: list(map(index.passage, hits.get(key, [])[:_PASSAGES_COMPARED])) for key in keys}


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
