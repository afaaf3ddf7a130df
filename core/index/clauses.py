"""The pieces from which searches of the index are built. No text is ever parsed as a query."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

import tantivy
from tantivy import FieldType, Occur

from ..model.passage import PassageKind
from .schema import GRADES, schema

Clause = tantivy.Query

_OTHER_SPELLINGS = 0.3


def any_of(clauses: Iterable[Clause], at_least: int | None = None) -> Clause:
    return Clause.boolean_query([(Occur.Should, clause) for clause in clauses], at_least)


def all_of(clauses: Iterable[Clause]) -> Clause:
    return Clause.boolean_query([(Occur.Must, clause) for clause in clauses])


def only_where(clause: Clause, *conditions: Clause) -> Clause:
    """The clause, limited by conditions that add nothing to its score."""
    return all_of([clause, *(scored(condition, 0) for condition in conditions)])


def unless(clause: Clause, unwanted: Clause) -> Clause:
    return Clause.boolean_query([(Occur.Must, clause), (Occur.MustNot, unwanted)])


def scored(clause: Clause, score: float) -> Clause:
    return Clause.const_score_query(clause, score)


def boosted(clause: Clause, factor: float) -> Clause:
    return Clause.boost_query(clause, factor)


def word(text: str, field: str = "text") -> Clause:
    return Clause.term_query(schema(), field, text, "freq")


def best_spelling(weights: Mapping[str, float]) -> Clause:
    """Any of several spellings of one word. The best counts in full, and the others a little."""
    terms = [boosted(word(text), weight) for text, weight in weights.items()]
    if len(terms) == 1:
        return terms[0]
    return Clause.disjunction_max_query(terms, _OTHER_SPELLINGS) if terms else Clause.empty_query()


def phrase(tokens: Sequence[str], field: str = "text") -> Clause:
    if len(tokens) == 1:
        return word(tokens[0], field)
    return Clause.phrase_query(schema(), field, [*tokens])


def half_typed(tokens: Sequence[str], field: str = "text") -> Clause:
    """These words in order, of which the last may be only begun."""
    if len(tokens) == 1:
        return Clause.fuzzy_term_query(schema(), field, tokens[0], 0, prefix=True)
    return Clause.phrase_prefix_query(schema(), field, [*tokens])


def misspelt(text: str, edits: int) -> Clause:
    return Clause.fuzzy_term_query(schema(), "text", text, edits)


def in_sessions(keys: Collection[int], grades: Iterable[int] = range(GRADES - 1)) -> Clause:
    slots = [key * GRADES + grade for grade in grades for key in keys]
    if len(keys) == 1:  # A set of terms first marks its matches among all of the index's passages.
        return any_of(Clause.term_query(schema(), "slot", slot, "basic") for slot in slots)
    return Clause.term_set_query(schema(), "slot", slots)


def between(field: str, first: int, last: int) -> Clause:
    return Clause.range_query(schema(), field, FieldType.Unsigned, first, last)


def of_kind(kind: PassageKind) -> Clause:
    return Clause.range_query(schema(), "kind", FieldType.Unsigned, int(kind), int(kind))


def in_turns(first: int | None, last: int | None) -> Clause:
    return Clause.range_query(schema(), "turn", FieldType.Integer, first, last)
