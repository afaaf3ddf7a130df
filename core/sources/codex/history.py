"""The records of a Codex session, across the files that forks and rewinds spread it over."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from ...errors import Problem
from ..base import Root
from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_int, as_text
from .files import path_of

_MAX_FILES = 200


class RolloutLine(Struct):
    type: str
    payload: dict[str, Any]
    timestamp: Any = None
    ordinal: Any = None


READER = LineReader(RolloutLine)


class History:
    def __init__(self, root: Root) -> None:
        self.meta: dict[str, Any] = {}
        """The session's own `session_meta`."""
        self.problems: list[Problem] = []
        self._root = root

    def records(self, path: str) -> Iterator[tuple[RolloutLine, bool]]:
        """Each record in order, with whether it is the session's own and not a parent's."""
        return self._records([path], end=None)

    def _records(self, chain: list[str], end: int | None) -> Iterator[tuple[RolloutLine, bool]]:
        """The records of a chain's last file. Each file is the base of the one before it."""
        damage, is_own_file, is_copy = Damage(chain[-1]), True, False
        for number, record in enumerate(READER.read(damage)):
            if end is not None and (as_int(record.ordinal) or 0) >= end:
                if not is_own_file:
                    break
                if record.type != "token_usage_record":  # An undone turn was paid for all the same.
                    continue
            if record.type == "session_meta":
                if not self.meta or (len(chain) == 1 and self._is_own(record)):
                    self.meta = record.payload
                if number == 0:
                    is_own_file = self._is_own(record)
                yield from self._inherited(chain, as_dict(record.payload.get("history_base")))
            elif record.payload.get("type") == "task_started":
                is_copy = self._is_before_the_fork(as_text(record.payload.get("turn_id")))
            yield record, is_own_file and not is_copy
        self.problems += damage.problems()

    def _inherited(
        self, chain: list[str], base: dict[str, Any]
    ) -> Iterator[tuple[RolloutLine, bool]]:
        if not base:
            return
        earlier = path_of(self._root, as_text(base.get("thread_id")))
        if earlier and earlier not in chain and len(chain) < _MAX_FILES:
            with suppress(OSError):
                yield from self._records(
                    [*chain, earlier], as_int(base.get("end_ordinal_exclusive"))
                )
                return
        self.problems.append(Problem(chain[-1], "the file with its earlier turns cannot be read"))

    def _is_own(self, meta: RolloutLine) -> bool:
        return meta.payload.get("id") == self.meta.get("id")

    def _is_before_the_fork(self, turn_id: str) -> bool:
        """A legacy fork copies its parent's turns unmarked, but ids of version 7 sort by time."""
        own_id = as_text(self.meta.get("id"))
        are_timed = turn_id[14:15] == own_id[14:15] == "7"
        return bool(self.meta.get("forked_from_id")) and are_timed and turn_id < own_id
