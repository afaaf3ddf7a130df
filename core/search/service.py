"""The ways of asking for sessions: the app's box, and the list, search and recall commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from ..errors import HangarError
from ..index.folder import TextIndexError
from ..library.library import Library, View
from ..library.loader import LibraryLoader
from ..library.ordering import Order
from ..model.builtin_views import BuiltinView
from ..model.passage import PassageKind
from ..model.session import Session
from ..text.highlight import Highlighter
from ..workspaces.snapshot import SavedView
from .finder import Finder
from .matches import joined
from .query import Query
from .search import Search, asks_for_archived
from .titles import abbreviated

if TYPE_CHECKING:
    from .recall import RecallHit

Result = TypeVar("Result")


class Results(Struct, frozen=True):
    sessions: Sequence[Session]
    snippets: dict[str, str]
    """By session id."""
    total: int
    highlighter: Highlighter
    archived: int = 0
    """How many more sessions match, but are archived."""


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
        if isinstance(view, SavedView) and not library.members(view):
            self._in_saved_view(library, view)  # If its query has gone wrong, this says how.
        return Search(self._finder, library, view, text, order)

    def with_saved_views(self, library: Library) -> Library:
        """The library, with the sessions that each of its saved views finds now."""
        found: dict[SavedView, list[Session]] = {}
        for view in library.snapshot.saved_views:
            with suppress(HangarError):  # Opening the view says why it is empty.
                found[view] = self._in_saved_view(library, view)
        return library.with_saved_views(found) if found else library

    def _in_saved_view(self, library: Library, view: SavedView) -> list[Session]:
        matches = Search(
            self._finder, library, BuiltinView.ALL, view.query, "recent"
        ).exact_matches()
        return sorted(matches.sessions, key=lambda session: -session.updated_at)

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

    def count_archived(self, text: str, workspace: str | None) -> int:
        """How many matches `select` leaves out because they are archived."""
        library, query = self._libraries.current(), self.parse(text)
        if not (hidden := _archived_ids(library, query, workspace)):
            return 0
        found = self.select_in(library, query, workspace, with_archived=True)
        return sum(session.id in hidden for session in found)

    def select_in(
        self,
        library: Library,
        query: Query,
        workspace: str | None = None,
        everything: bool = False,
        with_missing: bool = True,
        with_archived: bool = False,
    ) -> Sequence[Session]:
        offered = _offered(library, query, workspace, everything, with_missing)
        if not (everything or with_archived) and (
            hidden := _archived_ids(library, query, workspace)
        ):
            offered = [session for session in offered if session.id not in hidden]

        def run() -> Sequence[Session]:
            among = self._finder.narrow(library, offered, query)
            if not query.terms:
                return among
            titles = self._finder.by_title(library, among, query)
            content = self._finder.by_content(library, among, query)
            # Without ranking, a guess at a typo could not be told from a real match.
            matches = joined(titles, content, keep_guesses=False)
            found = {session.id for session in matches.sessions}
            return [session for session in offered if session.id in found]

        return self._with_index(run)

    def parse(self, text: str) -> Query:
        return self._with_index(lambda: self._finder.parse(text))

    def search(self, text: str, workspace: str | None, limit: int) -> Results:
        def run() -> Results:
            library, query = self._libraries.current(), self._finder.parse(text)
            among = self._finder.narrow(library, _offered(library, query, workspace), query)
            matches = self._finder.by_content(library, among, query)
            if query.terms and not matches.exist:
                matches = abbreviated(library, self._finder.ranking(among), query)
            found = matches.sessions
            if hidden := _archived_ids(library, query, workspace):
                found = [session for session in found if session.id not in hidden]
            snippets = self._finder.snippets(found[:limit], matches)
            archived = len(matches.sessions) - len(found)
            return Results(found[:limit], snippets, len(found), matches.highlighter, archived)

        return self._with_index(run)

    def closest(self, text: str, workspace: str | None, limit: int) -> Sequence[Session]:
        """What the app's box would list first, for a query that `search` finds nothing for."""
        library = self._libraries.current()
        view = BuiltinView.ALL if workspace is None else library.workspace(workspace)
        return self._with_index(
            lambda: self.begin(library, view, text).all_matches().sessions[:limit]
        )

    def recall(
        self, question: str, workspace: str | None, limit: int, by_meaning: bool = False
    ) -> Results:
        library = self._libraries.current()
        among = _offered(library, Query(), workspace)
        found, total = self.recall_hits(library, among, question, limit, by_meaning)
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
        by_meaning: bool = False,
        preference: Callable[[Session], float] = lambda session: 1.0,
    ) -> tuple[list[RecallHit], int]:
        """The best of these sessions for a question, and how many had any of its words."""
        from .relevance import with_hints

        meaning = self._finder.meaning if by_meaning else None

        def run() -> tuple[list[RecallHit], int]:
            with self._finder.content() as content:
                if content is None:
                    return [], 0
                understanding = self._finder.understand(library, question)
                recall = content.recall(library, question, understanding, meaning)
                ranking = self._finder.ranking(among)
                scores = with_hints(recall.scores(ranking), ranking, preference)
                best = ranking.order_keys(scores)[:limit]
                hits = [recall.hit(session, scores[session.key]) for session in best]
                return hits, recall.total(ranking, scores)

        return self._with_index(run)

    def can_use_meaning(self) -> bool:
        return self._finder.meaning.is_ready()

    def keys_touching(self, path: str) -> set[int]:
        """The keys of the sessions that have the text of this path among their files."""
        return self._finder.keys_touching(path)

    def passage_scores(self, kind: PassageKind, text: str, share: float) -> dict[int, float]:
        """By key, the sessions with a passage of one kind that has this share of the words."""

        def run() -> dict[int, float]:
            with self._finder.content() as content:
                return content.passage_scores(kind, text, share) if content else {}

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


def _archived_ids(library: Library, query: Query, workspace: str | None) -> set[str]:
    """The ids of the archived sessions that a command leaves out, unless it asks for them."""
    if query.asks_for_missing or asks_for_archived(library, query):
        return set()
    view = BuiltinView.ALL if workspace is None else library.with_workspaces().workspace(workspace)
    return {session.id for session in library.archived_from(view)}


def _offered(
    library: Library,
    query: Query,
    workspace: str | None,
    everything: bool = False,
    with_missing: bool = False,
) -> Sequence[Session]:
    """The sessions that a command chooses from, with the archived ones."""
    if workspace is None:
        view = BuiltinView.MISSING if query.asks_for_missing else BuiltinView.ALL
        return library.sessions if everything else library.members(view)
    members = library.members(library.with_workspaces().workspace(workspace))
    if with_missing or query.asks_for_missing:
        return members
    return [session for session in members if session.state != "missing"]
