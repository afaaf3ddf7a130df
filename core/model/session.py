"""A session as the list knows it: its facts, without its conversation."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, structs

from ..errors import Problem
from .transcript import Usage

State = Literal["ok", "kept", "missing", "unreachable", "excluded"]
"""An excluded session, or a sub-agent's, is known to the catalog by its id alone."""

SHORT_ID_LENGTH = 7


class Session(Struct, frozen=True, array_like=True, gc=False):
    """What the list knows about a session. Its text is already sanitised and redacted."""

    id: str
    short_id: str
    source: str
    root: str
    created_at: float
    updated_at: float
    key: int = 0
    """Its number in the catalog, or 0 if only a workspace remembers it."""
    version: int = 0
    """Changes with its agent's files. 0 when there are none."""
    name: str | None = None
    state: State = "ok"
    has_log: bool = False
    has_text: bool = False
    """False once nothing is left to read, not even a leftover."""
    live: bool = False
    folder: str | None = None
    """Where it began."""
    later_folders: tuple[str, ...] = ()
    """Where it moved to since, in order."""
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    turns: int = 0
    first_prompt: str = ""
    checkpoint: str = ""
    next_steps: str = ""
    usage: Usage | None = None
    """The total of its own, where any is recorded."""
    commits: tuple[str, ...] = ()
    pull_requests: tuple[str, ...] = ()
    link: str | None = None
    window: str | None = None
    problems: tuple[Problem, ...] = ()
    unread_records: tuple[tuple[str, int], ...] = ()
    """The types of record in its log that Hangar does not know, each with its count."""
    workspaces: tuple[str, ...] = ()
    first_turn_hash: int = 0
    """A hash of its first turn and that turn's time, which most forks share."""
    origin: str | None = None
    note: str = ""
    is_retitled: bool = False
    """Whether `name` is the one that the user gave it in Hangar."""

    @property
    def title(self) -> str:
        return self.name or f"(unnamed {self.short_id})"

    def out_of_reach(self) -> Session:
        """The session while its source cannot be read."""
        if self.state in ("kept", "excluded"):
            return self
        return structs.replace(self, state="unreachable", live=False)
