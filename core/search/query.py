"""The query language: words, "a phrase", -word and name:value. Anything else is just words."""

from __future__ import annotations

import re

from msgspec import Struct

from ..errors import HangarError
from ..text.cleaning import sanitise
from ..text.words import words

FILTER_NAMES = ("in", "source", "repo", "dir", "branch", "model", "file", "since", "before", "is")

_MAX_TERMS = 60
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[^\W\d_]\S|"|[^\x00-\x7f]))?  # -f, -1 and --force are text, not negations.
    (?: (?P<name>{"|".join(FILTER_NAMES)}):(?!//) (?: "(?P<quoted>[^"]*)"? | (?P<value>\S*) )
      | "(?P<phrase>[^"]+)"(?!\w)
      | (?P<word>\S+)
    )""",
    re.VERBOSE,
)


class QueryError(HangarError):
    """A filter's value makes no sense."""


class Term(Struct, frozen=True):
    text: str
    """As typed. It may hold several words, as a path or a phrase does."""
    exact: bool = False


class Filter(Struct, frozen=True):
    name: str
    value: str
    negated: bool = False


class Query(Struct, frozen=True):
    terms: tuple[Term, ...] = ()
    excluded: tuple[Term, ...] = ()
    filters: tuple[Filter, ...] = ()

    @property
    def asks_for_missing(self) -> bool:
        wanted = (
            each.value.lower() for each in self.filters if each.name == "is" and not each.negated
        )
        return any("missing".startswith(value) for value in wanted)


def parse_query(text: str) -> Query:
    terms, excluded, filters = [], [], []
    for token in _TOKEN.finditer(sanitise(text).replace("“", '"').replace("”", '"')):
        negated = bool(token["minus"])
        if token["name"]:
            if value := (token["quoted"] or token["value"] or "").strip():  # Or still being typed.
                filters.append(Filter(token["name"], value, negated))
        elif negated:
            excluded.append(Term(token["phrase"] or token["word"], exact=True))
        else:
            terms.append(Term(token["phrase"] or token["word"], exact=bool(token["phrase"])))
    # Punctuation beside words is noise. Alone it is searched for, so it never means "all".
    terms = [term for term in terms if words(term.text)] or terms
    return Query(tuple(dict.fromkeys(terms))[:_MAX_TERMS], tuple(excluded), tuple(filters))
