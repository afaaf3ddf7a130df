"""Counts, ranks and fetches passages, as of one commit of the index."""

from __future__ import annotations

import sys
import threading
from functools import cached_property
from pathlib import Path

import tantivy
from msgspec import Struct

from ..model.passage import Passage, PassageKind
from . import clauses
from .clauses import Clause
from .folder import IndexFolder
from .schema import GRADES, SAID, open_index

# tantivy refuses to count more than 65,000 different values at once.
_COUNTED_AT_ONCE = 60_000
_NUMBERS = ("key", "turn", "kind")


class Hit(Struct, gc=False):
    score: float
    key: int
    turn: int
    kind: int
    """The number of a `PassageKind`."""
    address: tantivy.DocAddress


class PassageIndex:
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self.size = searcher.num_docs
        """How many passages it holds."""

    def frequency(self, word: str, field: str = "text") -> int:
        """How many passages have a word."""
        return self._searcher.doc_freq(field, word)

    def words_beginning(self, prefix: str, limit: int) -> dict[str, int]:
        """The commonest words with this beginning, each with its frequency."""
        return dict(self._searcher.terms_with_prefix("text", prefix, limit=limit))

    def counts(self, clause: Clause) -> dict[int, int]:
        """How many passages match, by slot."""
        counts = self._count("slot", clause)
        return counts if len(counts) < _COUNTED_AT_ONCE else self._count_in_parts("slot", clause)

    def keys(self, clause: Clause) -> set[int]:
        """The sessions that have a matching passage."""
        return set(self._count_in_parts("key", clause))

    def top(self, clause: Clause, count: int) -> list[Hit]:
        """The best passages, best first."""
        found = self._searcher.search(clause, count, count=False).hits
        addresses = [address for _, address in found]
        fields = (self._searcher.fast_field_values(name, addresses) for name in _NUMBERS)
        return [
            Hit(score, int(key or 0), int(turn or 0), int(kind or 0), address)
            for (score, address), key, turn, kind in zip(found, *fields, strict=True)
        ]

    def passage(self, hit: Hit) -> Passage:
        document = self._searcher.doc(hit.address)
        original = document.get_first("original")
        text = original.decode() if original else document["text"][0]
        return Passage(hit.turn, PassageKind(hit.kind), text)

    def opening(self, key: int, turn: int) -> Passage | None:
        """The passage with the start of a turn's prompt and answer."""
        in_turn = [clauses.in_sessions([key], [SAID]), clauses.in_turns(turn, turn)]
        hits = self.top(clauses.all_of([*in_turn, clauses.of_kind(PassageKind.OPENING)]), 1)
        return self.passage(hits[0]) if hits else None

    def openings(self, key: int) -> list[Passage]:
        """The opening of every turn of a session."""
        wanted = [clauses.in_sessions([key], [SAID]), clauses.of_kind(PassageKind.OPENING)]
        count = sum(self.counts(clauses.all_of(wanted)).values())
        hits = self.top(clauses.all_of(wanted), count) if count else []
        return [self.passage(hit) for hit in hits]

    def _count(self, field: str, clause: Clause) -> dict[int, int]:
        terms = {"field": field, "size": _COUNTED_AT_ONCE, "segment_size": _COUNTED_AT_ONCE}
        buckets = self._searcher.aggregate(clause, {"n": {"terms": terms}})["n"]["buckets"]
        return {int(bucket["key"]): bucket["doc_count"] for bucket in buckets}

    def _count_in_parts(self, field: str, clause: Clause) -> dict[int, int]:
        end = (self._last_key + 1) * (GRADES if field == "slot" else 1)
        if end <= _COUNTED_AT_ONCE:
            return self._count(field, clause)
        counts: dict[int, int] = {}
        for first in range(0, end, _COUNTED_AT_ONCE):
            some = clauses.between(field, first, first + _COUNTED_AT_ONCE - 1)
            counts |= self._count(field, clauses.all_of([clause, some]))
        return counts

    @cached_property
    def _last_key(self) -> int:
        last = self._searcher.aggregate(Clause.all_query(), {"last": {"max": {"field": "key"}}})
        return int(last["last"]["value"] or 0)


class IndexReader:
    """Opens the index again only when it has had a commit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._opened: tuple[Path, int] | None = None
        self._index: PassageIndex | None = None

    def current(self, folder: IndexFolder) -> PassageIndex | None:
        """None before the first commit."""
        with self._lock:
            revision = folder.revision()
            if sys.platform == "win32":  # While an index is open there, no Hangar could erase it.
                return PassageIndex(open_index(folder.path).searcher()) if revision else None
            if (folder.path, revision) != self._opened:
                self._index = None
                if revision:
                    self._index = PassageIndex(open_index(folder.path).searcher())
                self._opened = (folder.path, revision)
            return self._index
