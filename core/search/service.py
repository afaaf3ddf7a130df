"""The ways of asking for sessions: the app's box, and the list, search and recall commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from ..index.folder import TextIndexError
from ..library.library import Library, View
from ..library.loader import LibraryLoader
from ..library.ordering import Order, in_order
from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..text.highlight import Highlighter
from .finder import Finder, Matches, joined
from .query import Query

if TYPE_CHECKING:
    from .recall import RecallHit

Result = TypeVar("Result")


class Results(Struct, frozen=True):
    sessions: Sequence[Session]
    snippets: dict[str, str]
    """By session id."""
    total: int
    highlighter: Highlighter


class Search:
    """One query over some sessions. Titles answer at once, and content a moment later."""

    def __init__(
        self, finder: Finder, library: Library, offered: Sequence[Session], query: Query
    ) -> None:
        self._finder, self._library = finder, library
        self.query = query
        self.offered = len(offered)
        """How many sessions there were to choose from."""
        self._among = finder.narrow(library, offered, query)
        self._title_matches: Matches | None = None

    def title_matches(self) -> Matches:
        """With no words in the query, these are all its matches."""
        if self._title_matches is None:
            self._title_matches = self._finder.by_title(self._library, self._among, self.query)
        return self._title_matches

    def content_matches(self) -> Matches:
        return self._finder.by_content(self._library, self._among, self.query)

    def all_matches(self, keep_guesses: bool = True) -> Matches:
        if not self.query.terms:
            return self.title_matches()
        return joined(self.title_matches(), self.content_matches(), keep_guesses)

    def snippets(self, sessions: Sequence[Session], matches: Matches) -> dict[str, str]:
        """By session id, the text that shows why each matched."""
        return self._finder.snippets(sessions, matches)


class SearchService:
    def __init__(
        self, finder: Finder, libraries: LibraryLoader, rebuild_index: Callable[[], object] | None
    ) -> None:
        self._finder, self._libraries, self._rebuild_index = finder, libraries, rebuild_index

    def prepare(self, library: Library) -> None:
        """Do now the work that would otherwise delay the first keystroke."""
        self._finder.prepare(library)

    def begin(self, library: Library, view: View, text: str, order: Order = "recent") -> Search:
        """The search that the app's box stands for. Words rank it; without any, the order does."""
        query = self._finder.parse(text)
        offered = _offered_by(library, view, query)
        if not query.terms:
            offered = in_order(offered, order)
        return Search(self._finder, library, offered, query)

    def select(
        self,
        text: str = "",
        workspace: str | None = None,
        everything: bool = False,
        with_missing: bool = True,
    ) -> Sequence[Session]:
        """Every match, newest first. `everything` adds the sessions that no view lists."""
        query = self.parse(text)
        return self.select_in(self._libraries.current(), query, workspace, everything, with_missing)

    def select_in(
        self,
        library: Library,
        query: Query,
        workspace: str | None = None,
        everything: bool = False,
        with_missing: bool = True,
    ) -> Sequence[Session]:
        offered = _offered(library, query, workspace, everything, with_missing)

        def run() -> Sequence[Session]:
            # Without ranking, a guess at a typo could not be told from a real match.
            matches = Search(self._finder, library, offered, query).all_matches(keep_guesses=False)
            found = {session.id for session in matches.sessions}
            return [session for session in offered if session.id in found]

        return self._with_index(run)

    def parse(self, text: str) -> Query:
        return self._with_index(lambda: self._finder.parse(text))

    def search(self, text: str, workspace: str | None, limit: int) -> Results:
        def run() -> Results:
            library, query = self._libraries.current(), self._finder.parse(text)
            search = Search(self._finder, library, _offered(library, query, workspace), query)
            matches = search.content_matches()
            shown = matches.sessions[:limit]
            snippets = search.snippets(shown, matches)
            return Results(shown, snippets, len(matches.sessions), matches.highlighter)

        return self._with_index(run)

    def recall(
        self, question: str, workspace: str | None, limit: int, rerank: bool = False
    ) -> Results:
        library = self._libraries.current()
        among = _offered(library, Query(), workspace)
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

        found, total = self._with_index(run)
        return (second_look.rerank(question, found) if rerank else found)[:limit], total

    def keys_touching(self, path: str) -> set[int]:
        """The keys of the sessions that have the text of this path among their files."""
        return self._finder.keys_touching(path)

    def turn_scores(self, field: str, text: str, share: float) -> dict[int, float]:
        """By key, the sessions with a turn that has this share of the words in a field."""

        def run() -> dict[int, float]:
            with self._finder.full_text() as index:
                return index.turn_scores(field, text, share) if index else {}

        return self._with_index(run)

    def _with_index(self, run: Callable[[], Result]) -> Result:
        """Run a search, and again after rebuilding the index if that proves to be damaged."""
        try:
            return run()
        except TextIndexError:
            if self._rebuild_index is None:
                raise
            self._rebuild_index()
            return run()


def _offered_by(library: Library, view: View, query: Query) -> Sequence[Session]:
    """All leaves out missing sessions, unless the query asks for them."""
    if view is BuiltinView.ALL and query.asks_for_missing:
        return library.listed(BuiltinView.MISSING)
    return library.listed(view)


def _offered(
    library: Library,
    query: Query,
    workspace: str | None,
    everything: bool = False,
    with_missing: bool = False,
) -> Sequence[Session]:
    if workspace is None:
        return library.sessions if everything else _offered_by(library, BuiltinView.ALL, query)
    members = library.listed(library.with_workspaces().workspace(workspace))
    if with_missing or query.asks_for_missing:
        return members
    return [session for session in members if session.state != "missing"]
