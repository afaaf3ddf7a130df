"""What a session is doing now, as opposed to what was said in it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Activity = Literal["waiting", "working", "idle", "interrupted"]
ACTIVITIES: tuple[Activity, ...] = ("waiting", "working", "idle", "interrupted")
"""From the one that most needs the user to the one that least does."""


class Presence(Struct, frozen=True):
    """A session that is open in its agent, or that was busy when its agent was stopped."""

    activity: Activity
    pid: int = 0
    """The process that has it open. An interrupted session has none."""
    asks: str = ""
    """While it waits: the command, question or plan that needs the user."""
    waiting_since: float = 0

    @property
    def is_open(self) -> bool:
        return self.activity != "interrupted"


INTERRUPTED = Presence("interrupted")
