"""What a Codex session spent, from records of each reply or from older running totals."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..parsing.jsonl import Damage
from ..parsing.values import as_dict, as_int
from .history import READER

Tokens = tuple[int | None, int | None]
"""Those read and those written."""


def tokens_in(usage: Any) -> Tokens:
    fields = as_dict(usage)
    return as_int(fields.get("input_tokens")), as_int(fields.get("output_tokens"))


class RunningTotal:
    """Turns the totals of `token_count` events, which are often repeated, into what each added."""

    def __init__(self) -> None:
        self._last: Tokens | None = None
        self._parents: set[Tokens] = set()

    def exclude_parent(self, path: str) -> None:
        """Have the totals that a fork copied from the log at `path` add nothing."""
        with suppress(OSError):
            for record in READER.read(Damage(path)):
                if record.payload.get("type") == "token_count":
                    info = as_dict(record.payload.get("info"))
                    self._parents.add(tokens_in(info.get("total_token_usage")))

    def added_by(self, event: dict[str, Any], is_fork: bool) -> Tokens:
        info = as_dict(event.get("info"))
        read, written = total = tokens_in(info.get("total_token_usage"))
        if read is None or written is None:
            return None, None
        before, self._last = self._last, total
        if total == before or total in self._parents:
            return None, None
        read_before, written_before = (count or 0 for count in before or (0, 0))
        # Some releases count anew after resuming, and a fork begins with its parent's total.
        if read < read_before or written < written_before or (is_fork and before is None):
            return tokens_in(info.get("last_token_usage") or info.get("total_token_usage"))
        return read - read_before, written - written_before
