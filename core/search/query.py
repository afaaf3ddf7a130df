"""The query language: words, "a phrase", -word, OR and name:value. Anything else is just words."""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import replace

from ..errors import HangarError
from ..text.cleaning import sanitise
from ..text.words import words

FILTER_NAMES = tuple("in source repo dir branch model file since before is on workspace".split())

_MAX_TERMS = 60
_WORDS_OF_A_PASTED_LINE = 4
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[^\W\d_]\S|"|[^\x00-\x7f]))?  # -f, -1 and --force are text, not negations.
    (?: (?P<name>{"|".join(FILTER_NAMES)}):(?!//) (?: "(?P<quoted>[^"]*)"? | (?P<value>\S*) )
      | "(?P<phrase>[^"]+)"(?!\w)
      | (?P<word>\S+)
    )""",
    re.VERBOSE,
)
# These two are also YAML keys and pnpm's protocol, and were plain words before they were filters.
_ALSO_WORDS = re.compile(r"on:$|workspace:(?:[*^~].*)?$")
# As in "cannot read file: denied". Such a word is not required, but is part of the wording.
_BARE_FILTERS = {f"{name}:" for name in FILTER_NAMES if not _ALSO_WORDS.match(f"{name}:")}


class QueryError(HangarError):
    """A filter's value makes no sense."""


class Term(Struct, frozen=True):
    text: str
    """The term as typed. It may hold several words, as a path or a phrase does."""
    exact: bool = False
    others: tuple[Term, ...] = ()
    """The terms that OR joins to it, of which any will do."""


class Filter(Struct, frozen=True):
    name: str
    value: str
    negated: bool = False
    others: tuple[Filter, ...] = ()
    """The filters that OR joins to it, of which any will do."""


class Query(Struct, frozen=True):
    terms: tuple[Term, ...] = ()
    excluded: tuple[Term, ...] = ()
    filters: tuple[Filter, ...] = ()
    wording: str = ""
    """The text of the terms in the order typed, for finding it word for word."""

    @property
    def asks_for_missing(self) -> bool:
        return any("missing".startswith(value.lower()) for value in self.wanted("is"))

    def wanted(self, name: str) -> list[str]:
        """The values that filters of this name ask for, without those that they rule out."""
        filters = (each for first in self.filters for each in (first, *first.others))
        return [each.value for each in filters if each.name == name and not each.negated]


def parse_query(text: str) -> Query:
    parts: list[Term | Filter] = []
    excluded = []
    tokens = list(_TOKEN.finditer(sanitise(text).replace("“", '"').replace("”", '"')))
    for place, token in enumerate(tokens):
        is_word = (token[0] in _BARE_FILTERS or _ALSO_WORDS.match(token[0])) and _is_followed(token)
        if token["name"] and not is_word:
            if value := (token["quoted"] or token["value"] or "").strip():  # Or still being typed.
                name = "in" if token["name"] == "workspace" else token["name"]
                parts.append(Filter(name, value, negated=bool(token["minus"])))
        elif token["minus"]:
            excluded.append(Term(token["phrase"] or token["word"], exact=True))
        elif token[0] != "OR" or not parts or place < len(tokens) - 1:  # Or still being typed.
            parts.append(Term(token["phrase"] or token[0], exact=bool(token["phrase"])))
    parts = _with_alternatives_joined(parts)
    terms = [part for part in parts if isinstance(part, Term)]
    wording = " ".join(each.text for term in terms for each in (term, *term.others))
    terms = [term for term in terms if term.text not in _BARE_FILTERS]
    filters = tuple(part for part in parts if isinstance(part, Filter))
    return Query(_worth_searching(terms), tuple(excluded), filters, wording)


def as_plain_words(text: str) -> Query:
    """A query in which nothing is syntax."""
    text = sanitise(text)
    return Query(_worth_searching([Term(word) for word in text.split()]), wording=text)


def may_be_pasted(query: Query) -> bool:
    """Whether what looks like syntax in the query could be part of a line of code or output."""
    has_syntax = query.excluded or query.filters or any(term.others for term in query.terms)
    is_long = len(query.terms) >= _WORDS_OF_A_PASTED_LINE
    is_unlike_a_query = all(each.name in ("file", "source") for each in query.filters)
    return bool(query.terms and has_syntax and (is_long or is_unlike_a_query))


def _is_followed(token: re.Match[str]) -> bool:
    """Whether a filter with no value has been left so, and is not just being typed."""
    return bool(token["value"] or token.string[token.end() :].strip())


def _with_alternatives_joined(parts: list[Term | Filter]) -> list[Term | Filter]:
    """OR joins two terms, or two filters. Anywhere else, it is a word."""
    joined: list[Term | Filter] = []
    for part in parts:
        if len(joined) > 1 and joined[-1] == Term("OR") and type(joined[-2]) is type(part):
            first = joined[-2]
            joined[-2:] = [replace(first, others=(*first.others, part))]
        else:
            joined.append(part)
    return joined


def _worth_searching(terms: list[Term]) -> tuple[Term, ...]:
    # Punctuation beside words is noise. Alone it is searched for, so it never means "all".
    terms = [term for term in terms if words(term.text)] or terms
    return tuple(dict.fromkeys(terms))[:_MAX_TERMS]
