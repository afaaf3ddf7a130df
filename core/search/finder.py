"""Answers a query over a list of sessions: by title at once, and by content a moment later."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from ..catalog.catalog import Catalog
from ..index.folder import TextIndexError
from ..library.library import Library
from ..meaning.service import Meaning
from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..text.cleaning import shorten
from .filters import Filters
from .matches import Matches
from .query import Query, as_plain_words, may_be_pasted, parse_query
from .ranking import Ranking
from .titles import TitleFinder, with_id
from .understanding import PlaceNames, Understanding, understand

if TYPE_CHECKING:
    from ..index.reader import IndexReader
    from .content import ContentFinder

SNIPPET_LENGTH = 180


class Finder:
    def __init__(self, catalog: Catalog, meaning: Meaning, home: Path) -> None:
        self._catalog, self.meaning, self._home = catalog, meaning, home
        self._titles = TitleFinder()
        self._last_ranking = Ranking(())
        self._last_names: tuple[Library, PlaceNames] | None = None
        self._reader: IndexReader | None = None

    def prepare(self, library: Library) -> None:
        """Do now the work that would otherwise delay the first keystroke."""
        self._titles.prepare(library)
        self.ranking(library.listed(BuiltinView.ALL)).prepare()
        self.understand(library, "")

    def parse(self, text: str) -> Query:
        """A pasted line such as `rm -rf build` is plain text, if it was said in just that way."""
        query = parse_query(text)
        if may_be_pasted(query):
            with self.content() as content:
                if content and content.has_line(text):
                    return as_plain_words(text)
        return query

    def understand(self, library: Library, text: str) -> Understanding:
        names = self._last_names
        if names is None or names[0] is not library:
            names = self._last_names = (library, PlaceNames(library))
        return understand(text, names[1], date.today())

    def narrow(self, library: Library, among: Sequence[Session], query: Query) -> Sequence[Session]:
        """Apply a query's filters, and its exclusions. The other methods expect this done."""
        among = Filters(library, self._home, self._catalog).apply(query.filters, among)
        for term in query.excluded:
            with self.content() as content:
                unwanted = content.keys_with(library, term) if content else set()
                among = [session for session in among if session.key not in unwanted]
        return among

    def by_title(self, library: Library, among: Sequence[Session], query: Query) -> Matches:
        if not query.terms:
            return Matches(among)
        return with_id(among, query) or self._titles.find(library, self.ranking(among), query)

    def by_content(
        self,
        library: Library,
        among: Sequence[Session],
        query: Query,
        understanding: Understanding | None = None,
    ) -> Matches:
        if not query.terms:
            return Matches(among)
        if found := with_id(among, query):
            return found
        with self.content() as content:
            if content is None:
                return Matches()
            return content.with_all_words(library, self.ranking(among), query, understanding)

    def snippets(self, sessions: Sequence[Session], matches: Matches) -> dict[str, str]:
        """By session id. Where only the title or the place matched, it is how the session began."""
        keys = [session.key for session in sessions]
        with self.content() as content:
            found = content.snippets(keys, matches, SNIPPET_LENGTH) if content else {}
        return {
            session.id: found.get(session.key) or shorten(session.first_prompt, SNIPPET_LENGTH)
            for session in sessions
        }

    def keys_touching(self, path: str) -> set[int]:
        """The keys of the sessions that have the text of this path among their files."""
        wanted = path.lower()
        return {key for key, paths in self._catalog.touched_files() if wanted in paths.lower()}

    def ranking(self, among: Sequence[Session]) -> Ranking:
        ranking = self._last_ranking
        if ranking.among is not among:
            ranking = self._last_ranking = Ranking(among)
        return ranking

    @contextmanager
    def content(self) -> Iterator[ContentFinder | None]:
        """The index as it is now, or None before its first commit. A damaged one is discarded."""
        from ..index.reader import IndexReader  # Commands that search no text never load tantivy.
        from ..index.schema import failures_reported
        from .content import ContentFinder

        self._reader = self._reader or IndexReader()
        folder = self._catalog.index_folder()
        try:
            with failures_reported():
                index = self._reader.current(folder)
                yield ContentFinder(index) if index else None
        except TextIndexError:
            folder.discard()
            raise
