"""The three ways of asking for sessions: list, search and recall."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from ..index.folder import TextIndexError
from ..library.library import BuiltinView, Library, View
from ..model.session import Session
from ..text.highlight import Highlighter
from .finder import joined
from .query import Query

if TYPE_CHECKING:
    from ..hangar import Hangar
    from .recall import RecallHit

Result = TypeVar("Result")


class Results(Struct, frozen=True):
    sessions: Sequence[Session]
    snippets: dict[str, str]
    """By session id."""
    total: int
    highlighter: Highlighter


def scope(library: Library, view: View, query: Query) -> list[Session]:
    """What a view offers to a query. All leaves out missing sessions unless it asks for them."""
    return library.listed(
        BuiltinView.MISSING if query.asks_for_missing and view is BuiltinView.ALL else view
    )


class Queries:
    def __init__(self, hangar: Hangar) -> None:
        self._hangar, self._finder = hangar, hangar.finder
        self.rebuilds_index = True
        """Off for callers that must never wait for that."""

    def select(
        self,
        text: str = "",
        workspace: str | None = None,
        everything: bool = False,
        with_missing: bool = True,
    ) -> Sequence[Session]:
        """Every match, newest first. `everything` adds the sessions that no view lists."""

        def run() -> Sequence[Session]:
            query = self._finder.parse(text)
            library, among = self._among(query, workspace, everything, with_missing)
            if not query.terms:
                return among
            titles = self._finder.by_title(library, among, query)
            content = self._finder.by_content(library, among, query)
            # Without ranking, a guess at a typo could not be told from a real match.
            found = {each.id for each in joined(titles, content, keep_guesses=False).sessions}
            return [session for session in among if session.id in found]

        return self.with_index(run)

    def search(self, text: str, workspace: str | None, limit: int) -> Results:
        def run() -> Results:
            query = self._finder.parse(text)
            library, among = self._among(query, workspace)
            matches = self._finder.by_content(library, among, query)
            shown = matches.sessions[:limit]
            snippets = self._finder.snippets(shown, matches)
            return Results(shown, snippets, len(matches.sessions), matches.highlighter)

        return self.with_index(run)

    def recall(
        self, question: str, workspace: str | None, limit: int, rerank: bool = False
    ) -> Results:
        library, among = self._among(Query(), workspace)
        found, total = self.recall_hits(library, among, question, limit, rerank)
        return Results(
            [each.session for each in found],
            {each.session.id: each.passage() for each in found},
            total,
            found[0].highlighter if found else Highlighter(),
        )

    def recall_hits(
        self,
        library: Library,
        among: Sequence[Session],
        question: str,
        limit: int,
        rerank: bool = False,
        preference: Callable[[Session], float] = lambda session: 1.0,
    ) -> tuple[list[RecallHit], int]:
        """The best of these sessions for a question, and how many had any of its words."""
        from . import rerank as second_look
        from .recall import recall

        wanted = max(limit, second_look.RERANKED) if rerank else limit

        def run() -> tuple[list[RecallHit], int]:
            with self._finder.full_text() as text:
                if text is None:
                    return [], 0
                return recall(text, among, question, wanted, library.labelled, preference)

        found, total = self.with_index(run)
        return (second_look.rerank(question, found) if rerank else found)[:limit], total

    def with_index(self, run: Callable[[], Result]) -> Result:
        """Run a search, and again after rebuilding the index if that proves to be damaged."""
        try:
            return run()
        except TextIndexError:
            if not self.rebuilds_index:
                raise
            self._hangar.refresh()
            return run()

    def _among(
        self,
        query: Query,
        workspace: str | None,
        everything: bool = False,
        with_missing: bool = False,
    ) -> tuple[Library, Sequence[Session]]:
        if workspace is None:
            library = self._hangar.library()
            among = library.sessions if everything else scope(library, BuiltinView.ALL, query)
        else:
            library = self._hangar.library_with_workspaces()
            among = library.listed(library.workspace(workspace))
            if not (with_missing or query.asks_for_missing):
                among = [session for session in among if session.state != "missing"]
        return library, self._finder.narrow(library, among, query)
