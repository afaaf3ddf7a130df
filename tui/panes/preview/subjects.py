"""The two things that the preview can be asked to show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....core.library.library import View, view_name
from ....core.model.session import Session
from .blocks import Block, session_blocks
from .pane import PreviewRequest

if TYPE_CHECKING:
    from ...browser import Browser


def session_subject(browser: Browser, session: Session) -> PreviewRequest:
    details, redacted = browser.shows_details, not browser.shows_secrets
    matches, reasons = browser.sessions.matches, browser.library.reasons(session)

    def load() -> list[Block]:
        transcript = browser.hangar.read(session, redacted)[1]
        return session_blocks(session, reasons, transcript, details, matches.highlighter)

    subtitle = session.short_id if redacted else f"secrets shown · {session.short_id}"
    seeks = bool(matches.highlighter) and session.id not in matches.by_title
    return PreviewRequest(session.id, session.title, subtitle, load, matches.highlighter, seeks)


def view_subject(browser: Browser, view: View) -> PreviewRequest:
    library = browser.library

    def load() -> list[Block]:
        from .overview import overview_blocks

        return overview_blocks(browser.hangar.overview(library, view))

    name = view_name(view)
    return PreviewRequest(f"view {name}", name, "overview", load)
