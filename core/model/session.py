"""A session as the list knows it: its facts, without its conversation."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from ..errors import Problem
from .presence import Activity
from .transcript import Usage

State = Literal["ok", "kept", "missing", "unreachable"]
Trace = Literal["original", "kept_copy", "gone", "wiped_log", "awaited", "excluded"]
"""What was last found of a session.

One that is `gone` may have left some of its text behind. An `awaited` one was filed before it was
on disk. Of an `excluded` one, or a sub-agent's, the catalog holds no text or facts.
"""

Lost = Literal["unlisted", "damaged", "moved"]
"""Why a session's own program cannot show it, though its log is there."""

SHORT_ID_LENGTH = 7
TOPIC_MARK = "~"
OTHER_MACHINE = "another machine"
"""The root of a session that is known only from a backup."""


class Session(Struct, frozen=True, array_like=True, gc=False):
    """What the list knows about a session. Its text is already sanitised and redacted."""

    id: str
    short_id: str
    source: str
    root: str
    created_at: float
    updated_at: float
    key: int = 0
    """The session's number in the catalog, or 0 if only a workspace remembers it."""
    version: int = 0
    """A stamp that changes with the agent's files for it. 0 when there are none."""
    name: str | None = None
    trace: Trace = "original"
    is_reachable: bool = True
    """Whether its source could be read at the last refresh."""
    state: State = "ok"
    """Decided by the library, from the two fields above and from the workspaces."""
    has_log: bool = False
    has_text: bool = False
    """False once nothing is left to read, not even a leftover."""
    live: bool = False
    """Whether it is open in its agent. In the catalog: whether it might have been, when read."""
    folder: str | None = None
    """The folder in which the session began."""
    later_folders: tuple[str, ...] = ()
    """The folders that the session moved to since, in order."""
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    turns: int = 0
    passages: int = 0
    """How many passages the index has of it, which is its length for ranking."""
    first_prompt: str = ""
    checkpoint: str = ""
    next_steps: str = ""
    usage: Usage | None = None
    """The total of the session's own usage, where any is recorded."""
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
    """The id of the session in which its first turn was said: its own, or a fork's parent."""
    lost: Lost | None = None
    restored_from: str | None = None
    """The id of the session that this one was restored from."""
    restored_as: tuple[str, ...] = ()
    """The ids of the sessions that were restored from this one, and are still there."""
    twin_marks: tuple[str | int, ...] = ()
    """The ids and first-turn hashes of all that restoring relates it to. They share privacy."""
    note: str = ""
    is_retitled: bool = False
    """Whether `name` is the one that the user gave it in Hangar."""
    topic: str = ""
    """For a session that its agent gave no title: a stand-in that comes from no prompt."""
    agents_marks: tuple[str, ...] = ()
    """Which of "pinned" and "archived" it is in its own program. Hangar only shows these."""
    pinned: bool = False
    archived: bool = False
    is_archived_with_workspace: bool = False
    """Whether every workspace that it is in has been archived since it began."""
    activity: Activity | None = None
    """Set by the library, with the three fields below, where its agent's files show it."""
    asks: str = ""
    """While it waits: the command, question or plan that needs the user."""
    waiting_since: float = 0
    pid: int = 0
    """The process that has it open."""

    @property
    def title(self) -> str:
        return self.name or f"(unnamed {self.short_id})"

    @property
    def display_title(self) -> str:
        """What people and agents are shown: the title, or else the topic, marked as a stand-in."""
        return f"{TOPIC_MARK} {self.topic}" if self.topic and not self.name else self.title

    @property
    def latest_folder(self) -> str | None:
        """The folder in which the session would go on."""
        return self.later_folders[-1] if self.later_folders else self.folder

    @property
    def needs_restoring(self) -> bool:
        """Whether Hangar can show it, its program cannot, and it has not been restored."""
        is_gone = self.has_text and self.state in ("kept", "missing")
        return bool(self.lost or is_gone) and not self.restored_as

    @property
    def agents_title(self) -> str | None:
        """The title from its agent's files, unless the user's own has taken its place."""
        return None if self.is_retitled else self.name
