"""Reads the conversation of a listed session, straight from its files."""

from __future__ import annotations

from msgspec.structs import replace

from ..model.detail import BRIEF, Detail
from ..model.session import Session
from ..model.transcript import Transcript, rewrite_text
from ..sources.base import StoredKind, StoredSession
from ..system.sqlite import Databases
from ..text.cleaning import one_line, sanitise
from ..text.redaction import make_safe
from .best_copy import read_best
from .catalog import Catalog
from .scan import Scanner


class SessionReader:
    def __init__(self, catalog: Catalog, scanner: Scanner) -> None:
        self._catalog, self._scanner = catalog, scanner

    def read(
        self, session: Session, redacted: bool = True, detail: Detail = BRIEF
    ) -> tuple[Session, Transcript]:
        """The session, with a title that is as redacted as its text, and its conversation."""
        copies = self.originals(session)
        if session.workspaces or session.state == "kept":
            copies += [copy for copy in self._scanner.kept_copies() if copy.id == session.id]
        if not copies:
            return session, Transcript()
        with Databases() as databases:
            stored = read_best(copies, databases, detail).transcript
        transcript = rewrite_text(stored, make_safe if redacted else sanitise)
        if not redacted and transcript.title and not session.is_retitled:
            session = replace(session, name=one_line(transcript.title))
        return session, transcript

    def originals(self, session: Session) -> list[StoredSession]:
        """The agent's own copies of a session, as the last refresh found them."""
        return [copy for copy in self._catalog.copies(session) if copy.kind is not StoredKind.KEPT]
