"""Answers a query over a list of sessions: by title at once, and by content a moment later."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ..catalog.catalog import Catalog
from ..index.folder import TextIndexError
from ..library.library import Library
from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..text.cleaning import fold, one_line, sanitise, shorten
from ..text.highlight import Highlighter
from ..text.snippets import best_excerpt
from ..text.words import words
from .filters import Filters
from .fuzzy import FuzzyIndex
from .query import Query, Term, parse_query
from .ranking import Ranking

if TYPE_CHECKING:
    from ..index.text_index import TextReader
    from .fulltext import FullText

SNIPPET_LENGTH = 180
_UNMISTAKABLE_ID_LENGTH = 7


class Matches(Struct, frozen=True):
    sessions: Sequence[Session] = ()
    """Best first."""
    highlighter: Highlighter = Highlighter()
    forgiven: bool = False
    """They were found only by taking a word for a typo."""
    weights: dict[str, float] = {}
    """The indexed words that the query came to, by which a snippet is chosen."""
    by_title: frozenset[str] = frozenset()
    """The ids of those that match without their content."""
    exist: bool = False
    """Whether any session matches, even one that the view or a filter leaves out."""


class Finder:
    def __init__(self, catalog: Catalog, home: Path) -> None:
        self._catalog, self._home = catalog, home
        self._lock = threading.Lock()
        self._titles = FuzzyIndex()
        self._indexed: Library | None = None
        self._last_ranking = Ranking(())
        self._reader: TextReader | None = None

    def prepare(self, library: Library) -> None:
        """Do now the work that would otherwise delay the first keystroke."""
        self._index_titles(library)
        self._ranking(library.listed(BuiltinView.ALL)).prepare()

    def parse(self, text: str) -> Query:
        """A pasted line such as `rm -rf build` is plain text, if it was said in just that way."""
        query = parse_query(text)
        could_be_pasted = all(each.name in ("file", "source") for each in query.filters)
        if not (query.terms and could_be_pasted and (query.excluded or query.filters)):
            return query
        with self.full_text() as index:
            was_said = index is not None and index.has_verbatim(one_line(sanitise(text)))
        return (
            Query(tuple(Term(word) for word in sanitise(text).split() if words(word)))
            if was_said
            else query
        )

    def narrow(self, library: Library, among: Sequence[Session], query: Query) -> Sequence[Session]:
        """Apply a query's filters, and its exclusions. The other methods expect this done."""
        among = Filters(library, self._home, self._catalog.touched_files).apply(
            query.filters, among
        )
        for term in query.excluded:
            with self.full_text() as text:
                if text:
                    meaning = text.interpret(term, library.labelled(term.text), forgiving=False)
                    unwanted = text.scores([meaning])
                    among = [session for session in among if session.key not in unwanted]
        return among

    def by_title(self, library: Library, among: Sequence[Session], query: Query) -> Matches:
        if not query.terms:
            return Matches(among)
        if found := _with_id(among, query):
            return Matches(found, by_title=frozenset(each.id for each in found))
        self._index_titles(library)
        for term in query.terms:
            if term.exact or not words(term.text):
                among = self._with_phrase(among, term)
        typed = list(dict.fromkeys(word for term in query.terms for word in words(term.text)))
        if not typed:
            return Matches(among)
        return _strict_else_forgiving(lambda forgiving: self._titles_with(among, typed, forgiving))

    def by_content(self, library: Library, among: Sequence[Session], query: Query) -> Matches:
        if not query.terms or _with_id(among, query):
            return self.by_title(library, among, query)
        with self.full_text() as text:
            if text is None:
                return Matches()
            labelled = [library.labelled(term.text) for term in query.terms]

            def attempt(forgiving: bool) -> Matches:
                pairs = zip(query.terms, labelled, strict=True)
                meanings = [text.interpret(term, keys, forgiving) for term, keys in pairs]
                scores = text.scores(meanings)
                return Matches(
                    self._ranking(among).by_key(scores),
                    Highlighter(frozenset().union(*(each.spellings for each in meanings))),
                    forgiving or any(each.forgiven for each in meanings),
                    {word: weight for each in meanings for word, weight in each.weights.items()},
                    exist=bool(scores),
                )

            return _strict_else_forgiving(attempt)

    def snippets(self, sessions: Iterable[Session], matches: Matches) -> dict[str, str]:
        """By session id. Where only the title or the place matched, it is how the session began."""
        with self.full_text() as text:
            snippets = {}
            for session in sessions:
                found = text.best_exchanges(session.key, matches.weights) if text else []
                parts = (part for exchange in found for part in exchange.parts)
                snippet = best_excerpt(parts, matches.highlighter, SNIPPET_LENGTH)
                snippets[session.id] = snippet or shorten(session.first_prompt, SNIPPET_LENGTH)
            return snippets

    def keys_touching(self, path: str) -> set[int]:
        """The keys of the sessions that have the text of this path among their files."""
        wanted = path.lower()
        return {key for key, paths in self._catalog.touched_files() if wanted in paths.lower()}

    @contextmanager
    def full_text(self) -> Iterator[FullText | None]:
        """The index as it is now, or None before its first commit. A damaged one is discarded."""
        from ..index.text_index import TextReader, failures_reported
        from .fulltext import FullText  # Commands that search no text never load tantivy.

        self._reader = self._reader or TextReader()
        folder = self._catalog.index_folder()
        try:
            with failures_reported():
                searchers = self._reader.searchers(folder)
                yield FullText(*searchers) if searchers else None
        except TextIndexError:
            folder.discard()
            raise

    def _index_titles(self, library: Library) -> None:
        with self._lock:
            if library is not self._indexed:
                self._titles.update(library.sessions)
                self._indexed = library

    def _ranking(self, among: Sequence[Session]) -> Ranking:
        ranking = self._last_ranking
        if ranking.among is not among:
            ranking = self._last_ranking = Ranking(among)
        return ranking

    def _with_phrase(self, among: Sequence[Session], term: Term) -> list[Session]:
        phrase = Highlighter(frozenset([" ".join(words(term.text)) or fold(term.text)]))
        return [each for each in among if phrase.is_in(f"{each.name or ''}\n{each.folder or ''}")]

    def _titles_with(self, among: Sequence[Session], typed: list[str], forgiving: bool) -> Matches:
        with self._lock:
            matches = [self._titles.match(word, forgiving) for word in typed]
        matches.sort(key=lambda match: len(match.scores))
        scores = matches[0].scores
        for other in (match.scores for match in matches[1:]):
            scores = {id_: score + other[id_] for id_, score in scores.items() if id_ in other}
        return Matches(
            self._ranking(among).by_id(scores),
            Highlighter(frozenset().union(*(match.found for match in matches))),
            forgiving or any(match.forgiven for match in matches),
            by_title=frozenset(scores),
            exist=bool(scores),
        )


def joined(titles: Matches, content: Matches, keep_guesses: bool = True) -> Matches:
    """Titles before content, but what matched as typed before what was taken for a typo."""
    groups = sorted((each for each in (titles, content) if each.sessions), key=lambda m: m.forgiven)
    if not keep_guesses:
        groups = [each for each in groups if each.forgiven == groups[0].forgiven]
    # Both come from one list, and telling them apart by identity touches none of their fields.
    sessions = {id(session): session for group in groups for session in group.sessions}
    marks = frozenset().union(*(group.highlighter.words for group in groups))
    forgiven = all(group.forgiven for group in groups)
    return Matches(
        [*sessions.values()], Highlighter(marks), forgiven, content.weights, titles.by_title
    )


def _strict_else_forgiving(attempt: Callable[[bool], Matches]) -> Matches:
    strict = attempt(False)
    return strict if strict.exist else attempt(True)


def _with_id(among: Sequence[Session], query: Query) -> list[Session]:
    """A lone term that begins an id. It needs a digit, since "face" and "added" are words."""
    prefix = query.terms[0].text
    if len(query.terms) > 1 or len(prefix) < _UNMISTAKABLE_ID_LENGTH or prefix.isalpha():
        return []
    return [each for each in among if each.id.startswith(prefix) or each.short_id == prefix]
