"""What one term of a query is taken to mean: its forms, completions, parts and likely typos."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from msgspec import Struct

from ..index import clauses, spellings
from ..index.analysis import tokens
from ..index.clauses import Clause
from ..index.reader import PassageIndex
from ..text.highlight import Highlighter
from ..text.words import split_humps
from .query import Term

_OTHER_FORM, _PART, _COMPLETION, _TYPO = 0.7, 0.6, 0.3, 0.3
_ANY_MATCH = 0.05
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{6,64}")
_SHORT_HASH_LENGTHS = range(7, 13)
_VERSION_START = re.compile(r"v\d+")


class TermQuery(Struct):
    clause: Clause
    spellings: set[str]
    """What to highlight. The words of a phrase are separated by spaces."""
    frequency: int
    """Roughly how many passages have it."""
    forgiven: bool = False
    """Whether nothing has it as it was typed."""
    labelled: Collection[int] = ()
    """The keys of the sessions that have it in the user's own title, note or workspace."""
    likely: Clause | None = None
    """If it begins many words: the same without the rarer ones, which are slow to look for."""
    whole: Clause | None = None
    """The word and its forms alone, where `clause` also finds longer words that it begins."""


def interpret(index: PassageIndex, term: Term, forgiving: bool, is_label: bool) -> TermQuery:
    """A term of a search, which may be half typed. `is_label` says that it is known elsewhere."""
    options = [_one_option(index, each, forgiving, is_label) for each in (term, *term.others)]
    return options[0] if len(options) == 1 else _either(options)


def interpret_whole_word(index: PassageIndex, word: str) -> TermQuery:
    """A word of a question, which is taken to be complete unless it is a hash or unknown."""
    forms = spellings.forms(index, word)
    if _HASH.fullmatch(word):
        forms = dict.fromkeys([*_shorter_hashes(word), *spellings.completions(index, word)], 1.0)
    is_unknown = not (forms or index.frequency(word, "parts"))
    if is_unknown and len(word) > 3:
        guesses = [*spellings.completions(index, word)] or spellings.corrections(index, word)
        forms = dict.fromkeys(guesses, 0.5)
    return _spelt(index, word, forms, is_unknown)


def highlighter_for(terms: Iterable[TermQuery]) -> Highlighter:
    return Highlighter(frozenset().union(*(term.spellings for term in terms)))


def _one_option(index: PassageIndex, term: Term, forgiving: bool, is_label: bool) -> TermQuery:
    words = tokens(term.text)
    if not words:
        return TermQuery(Clause.empty_query(), set(), 0)
    if term.exact:
        return _phrase(index, words)
    if len(words) == 1:
        options = [_word(index, words[0], forgiving, is_label)]
    else:
        options = _compound(index, words, forgiving)
    if (parts := tokens(split_humps(term.text))) != words:
        options += _compound(index, parts, forgiving=False)
    if len(words) > 1 and _VERSION_START.fullmatch(words[0]):
        options += _compound(index, [words[0][1:], *words[1:]], forgiving=False)
    return options[0] if len(options) == 1 else _either(options)


def _word(index: PassageIndex, word: str, forgiving: bool, is_known: bool) -> TermQuery:
    forms = spellings.forms(index, word)
    weights = {each: share * (1 if each == word else _OTHER_FORM) for each, share in forms.items()}
    weights |= {each: 1.0 for each in _shorter_hashes(word) if index.frequency(each)}
    # One letter begins nearly everything, and 42 is not half of 4200 if 42 itself is there.
    may_be_begun = len(word) > 1 and not (word.isdigit() and forms)
    longer = spellings.completions(index, word) if may_be_begun else {}
    if longer:
        weights = {each: share * _COMPLETION for each, share in longer.items()} | weights
    is_unknown = not (weights or is_known or index.frequency(word, "parts"))
    near = spellings.corrections(index, word) if forgiving or is_unknown else []
    query = _spelt(index, word, dict.fromkeys(near, _TYPO) | weights, is_unknown)
    query.spellings = {word, *forms, *near, *_shorter_hashes(word)}
    if forms and longer.keys() - forms.keys():
        query.whole = _spelt(index, word, forms, is_unknown).clause
    if len(longer) == spellings.COMPLETIONS_RANKED:
        query.likely = query.clause
    if may_be_begun:
        begun = [clauses.half_typed([word], field) for field in ("text", "parts")]
        query.clause = clauses.any_of(
            [query.clause, *(clauses.scored(b, _ANY_MATCH) for b in begun)]
        )
    return query


def _spelt(index: PassageIndex, word: str, weights: dict[str, float], forgiven: bool) -> TermQuery:
    """Any of a word's spellings, or the word as a part of a name."""
    clause = clauses.best_spelling(weights)
    frequency = sum(map(index.frequency, weights))
    if as_part := index.frequency(word, "parts"):
        # A part's own rarity would make it count for more than the plain word.
        together = spellings.rarity(frequency + as_part, index.size)
        clause = clauses.any_of(
            [clause, clauses.scored(clauses.word(word, "parts"), _PART * together)]
        )
    return TermQuery(clause, {word, *weights}, frequency + as_part, forgiven)


def _compound(index: PassageIndex, words: list[str], forgiving: bool) -> list[TermQuery]:
    """A path, a `snake_case` name, a code, or a run of CJK letters: its words, in order."""
    in_order = _phrase(index, words)
    begun = [clauses.half_typed(words, field) for field in ("text", "parts")]
    in_order.clause = clauses.any_of(
        [in_order.clause, *(clauses.scored(b, _ANY_MATCH) for b in begun)]
    )
    options = [in_order]
    joined = "".join(words)
    # "e-mail" also finds "email", and "user_id" finds "userid", but 1.25 is not 125.
    if not joined.isdigit() and index.words_beginning(joined, 1):
        options.append(_word(index, joined, forgiving=False, is_known=True))
    if forgiving and joined.isascii():
        each = [_word(index, word, forgiving, is_known=False) for word in words]
        marks = set().union(*(one.spellings for one in each))
        options.append(TermQuery(clauses.all_of(one.clause for one in each), marks, 0))
    return options


def _phrase(index: PassageIndex, words: list[str]) -> TermQuery:
    return TermQuery(clauses.phrase(words), {" ".join(words)}, min(map(index.frequency, words)))


def _either(options: list[TermQuery]) -> TermQuery:
    return TermQuery(
        clauses.any_of(option.clause for option in options),
        set().union(*(option.spellings for option in options)),
        sum(option.frequency for option in options),
        all(option.forgiven for option in options),
    )


def _shorter_hashes(word: str) -> list[str]:
    """The ways in which git may have abbreviated a long hash."""
    is_long = len(word) > _SHORT_HASH_LENGTHS[-1] and _HASH.fullmatch(word)
    return [word[:length] for length in _SHORT_HASH_LENGTHS] if is_long else []
