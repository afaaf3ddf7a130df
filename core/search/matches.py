"""The sessions that a query found."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ..library.library import View
from ..model.session import Session
from ..text.highlight import Highlighter

if TYPE_CHECKING:
    from ..index.clauses import Clause


class Matches(Struct, frozen=True):
    sessions: Sequence[Session] = ()
    """The sessions, best first."""
    highlighter: Highlighter = Highlighter()
    forgiven: bool = False
    """Whether they were found only by taking a word for a typo."""
    clause: Clause | None = None
    """What finds a session's best passage, for a snippet. None if no content was searched."""
    by_title: Collection[str] = ()
    """The ids of all sessions that match without their content, in any view."""
    by_content: Collection[int] = ()
    """The keys of all sessions that match by their content, in any view."""
    closest: int = 0
    """How many of the sessions, at the end, only come close to the query."""

    @property
    def exist(self) -> bool:
        """Whether any session matches, even one that the view or a filter leaves out."""
        return bool(self.by_title or self.by_content)

    @property
    def exact(self) -> int:
        """How many of the sessions have all the words."""
        return len(self.sessions) - self.closest


class MatchCounts(Struct, frozen=True):
    """How many sessions have all of a query's words, beyond those that are listed."""

    by_view: Mapping[View, int]
    elsewhere: int
    """Outside the view that was searched."""
    archived: int


def joined(
    titles: Matches, content: Matches, keep_guesses: bool = True, content_first: bool = False
) -> Matches:
    """Titles before content, but what matched as typed before what was taken for a typo."""
    both = (content, titles) if content_first else (titles, content)
    groups = sorted((each for each in both if each.sessions), key=lambda m: m.forgiven)
    if not keep_guesses:
        groups = [each for each in groups if each.forgiven == groups[0].forgiven]
    # Both come from one list, and telling them apart by identity touches none of their fields.
    sessions = {id(session): session for group in groups for session in group.sessions}
    marks = frozenset().union(*(group.highlighter.words for group in groups))
    return Matches(
        [*sessions.values()],
        Highlighter(marks),
        all(group.forgiven for group in groups),
        content.clause,
        titles.by_title,
        content.by_content,
    )
