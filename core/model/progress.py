"""How long work tells its caller what it is doing, and what it did."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from ..errors import Problem

Progress = Callable[[int, int], None]
"""Called with the number of sessions done and the number to do. Raise from it to stop the work."""


def no_progress(done: int, total: int) -> None:
    """A `Progress` for callers that show none."""


class RefreshReport(Struct):
    read: int = 0
    """How many sessions were new or had changed."""
    problems: list[Problem] = []
    """What is wrong with the config, the cache, the roots, and the files read this time."""
    notices: list[str] = []
    """News for the user, such as an import of workspaces."""
    failures: list[str] = []
    """Why Hangar could not write its own files."""
    postponed: bool = False
    """Whether another process was refreshing, so that the catalog may be behind."""
