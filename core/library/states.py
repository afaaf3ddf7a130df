"""The one place that decides a session's state."""

from __future__ import annotations

from ..model.session import State, Trace


def session_state(
    trace: Trace,
    *,
    is_reachable: bool,
    has_log: bool = False,
    has_kept_copy: bool = False,
    was_pruned: bool = False,
    has_lost_its_turns: bool = False,
) -> State:
    """A session is missing only with proof, since a missing one can be pruned.

    `is_reachable` says that its source could be read just now, and in full if it has no log.
    `has_lost_its_turns` says that it has none, though a workspace saw it with some.
    """
    if trace == "kept_copy":
        return "kept" if has_kept_copy else "unreachable"
    if trace == "awaited":
        return "ok"
    if not is_reachable or trace == "wiped_log":
        return "missing" if was_pruned and not has_log else "unreachable"
    if trace == "gone":
        return "missing"
    if has_lost_its_turns:  # An empty log or folder would pass for a session that was never used.
        return "unreachable" if has_log else "missing"
    return "ok"
