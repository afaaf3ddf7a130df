"""Finding a session by the start of its id."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import AmbiguousIdError, NotFoundError
from ..model.session import Session
from ..text.cleaning import one_line, sanitise

MIN_ID_LENGTH = 4
_CANDIDATES_SHOWN = 10


def find_session(sessions: Sequence[Session], id_or_prefix: str) -> Session:
    shown = one_line(sanitise(id_or_prefix))
    spellings = (shown, shown.lower())
    found = [s for s in sessions if s.id.startswith(spellings) or s.short_id.startswith(spellings)]
    found = [session for session in found if session.id == id_or_prefix] or found
    if len(shown) < MIN_ID_LENGTH:
        raise NotFoundError(f'"{shown}" is too short: give at least four characters of an id.')
    if not found:
        raise NotFoundError(f'No session has an id that starts with "{shown}".')
    if len(found) > 1:
        lines = [f"  {each.id}  {each.display_title}" for each in found[:_CANDIDATES_SHOWN]]
        if len(found) > _CANDIDATES_SHOWN:
            lines.append("  …")
        heading = f'"{shown}" fits {len(found)} sessions; give more of the id:'
        raise AmbiguousIdError("\n".join([heading, *lines]))
    return found[0]
