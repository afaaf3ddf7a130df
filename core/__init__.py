"""Hangar's core. The names exported here are its stable Python interface; modules are private."""

from __future__ import annotations

from typing import Any

from .errors import HangarError

__all__ = ["HangarError", "list_sessions", "read_session"]

# The functions import what they need, because every worker process imports this package too.


def list_sessions(query: str = "", workspace: str | None = None) -> list[dict[str, Any]]:
    """The sessions that `hangar list --json` would print, newest first."""
    from .hangar import Hangar
    from .views.json import session_json

    hangar = Hangar()
    hangar.refresh()
    return [session_json(session) for session in hangar.search.select(query, workspace)]


def read_session(id_or_prefix: str) -> dict[str, Any]:
    """One session with its `messages`, as `hangar show --json` would print it."""
    from .hangar import Hangar
    from .views.json import session_json

    hangar = Hangar()
    hangar.refresh()
    return session_json(*hangar.read(hangar.library().find(id_or_prefix)))
