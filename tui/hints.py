"""Which keys are worth showing now, most useful first."""

from __future__ import annotations

from ..core.model.builtin_views import BuiltinView
from .browser import Browser
from .panes.key_bar import Hint


def hints_for(browser: Browser, can_undo: bool) -> list[Hint]:
    if browser.is_empty:
        return [("demo", "demo"), ("quit", "quit"), ("help", "help")]
    if browser.focused is browser.top_bar.box:
        return [("accept", "keep the filter"), ("next_pane", "complete"), ("back", "clear it")]
    session, workspace = browser.sessions.current, browser.workspace
    on_views = browser.focused is browser.workspaces
    on_workspace, on_session = on_views and workspace, session and not on_views
    is_zoomed, marked = browser.has_class("-zoomed"), browser.sessions.marked
    copies = browser.hangar.resumer.clipboard_text(session).label if session else ""
    candidates = [
        ("new_workspace", "new", on_views),
        ("rename_workspace", "rename", on_workspace),
        ("delete_workspace", "delete", on_workspace),
        ("rules", "rules", on_workspace),
        ("reopen", "reopen", on_workspace or marked),
        ("keep", "keep", on_workspace),
        ("private", "private", on_workspace),
        ("suggest", "suggest", on_views and not workspace),
        ("copy", f"copy {copies}", on_session),
        ("resume", "resume", on_session and session and session.has_log),
        ("assign", "assign", on_session),
        ("unassign", "take out", on_session and workspace),
        ("back", "back", is_zoomed or marked or browser.top_bar.box.value),
        ("next_match", "next match", on_session and browser.sessions.matches.highlighter),
        ("filter", "filter", True),
        ("undo", "undo", can_undo),
        ("prune", "prune", browser.library.listed(BuiltinView.MISSING)),
        ("details", "fold" if browser.shows_details else "tools", on_session),
        ("zoom", "zoom", on_session and not is_zoomed),
        ("export", "export", on_session or on_views),
        ("mark", "mark", on_session and not is_zoomed),
        ("sort", "sort", on_session and not is_zoomed),
        ("quit", "quit", True),
        ("help", "help", True),
    ]
    return [(action, label) for action, label, applies in candidates if applies]
