"""The instant filter: typed words against the words of titles, places and first prompts.

Each word is matched against the distinct words of the whole list, not against each session.
That is both faster and better at ranking than scoring whole titles.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice, takewhile

from msgspec import Struct

from ..model.session import Session
from ..text.words import is_unspaced, typos_allowed, words_and_parts

_EXACT, _PREFIX, _TYPO = 1.0, 0.8, 0.5
_MIN_ID_PREFIX = 4
_RARE = 2
_RIVAL_FACTOR = 5

Postings = dict[str, list[str]]


def _labels(session: Session) -> str:
    places = (
        session.folder,
        session.repository,
        session.branch,
        session.topic,
        session.note,
        *session.workspaces,
    )
    return " ".join(filter(None, places))


# Weakest first: a later field overwrites the score of an earlier one.
_FIELDS: tuple[tuple[float, Callable[[Session], str]], ...] = (
    (1.0, lambda session: session.first_prompt),
    (2.0, _labels),
    (4.0, lambda session: session.name or "unnamed"),
)
_ALL_FIELDS, _TITLE_ALONE = slice(None), slice(-1, None)


class WordMatch(Struct, frozen=True):
    scores: dict[str, float]
    """Each matching session's score, by id."""
    found: set[str]
    """The spellings to highlight."""
    forgiven: bool
    """Whether nothing has the word as it was typed."""


class FuzzyIndex:
    """The words of every session's row. It is not safe for several threads at once."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}
        self._postings: list[Postings] = [{} for _ in _FIELDS]
        self._vocabulary: list[str] = []
        self._ids: list[tuple[str, str]] = []

    def update(self, sessions: Iterable[Session]) -> None:
        """Make the index describe these sessions, touching only what differs."""
        current = {session.id: session for session in sessions}
        previous, self._sessions = self._sessions, current
        changed = [
            (previous.get(id_), now) for id_, now in current.items() if previous.get(id_) is not now
        ]
        gone = [(previous[id_], None) for id_ in previous.keys() - current.keys()]
        has_new_words = False
        for postings, (_, text_of) in zip(self._postings, _FIELDS, strict=True):
            has_new_words |= _repost(postings, text_of, [*changed, *gone])
        if has_new_words:
            self._vocabulary = sorted(set().union(*self._postings))
        if previous.keys() != current.keys():
            self._ids = sorted((each.short_id.lower(), each.id) for each in current.values())

    def match(self, word: str, forgiving: bool = False) -> WordMatch:
        """The sessions that have a folded word. A rare word is also tried as a typo."""
        spellings = {each: _EXACT if each == word else _PREFIX for each in self._containing(word)}
        if len(word) == 1 and word.isascii() and not forgiving:
            # Nearly every first prompt has a word that starts with it.
            return WordMatch(self._score(spellings, _TITLE_ALONE), {word}, forgiven=False)
        scores = self._score(spellings)
        scores.update(dict.fromkeys(self._ids_starting_with(word), _EXACT * _FIELDS[-1][0]))
        as_typed = len(scores)
        if not forgiving and as_typed > _RARE:
            return WordMatch(scores, {word}, forgiven=False)
        threshold = 1 if forgiving else max(1, as_typed * _RIVAL_FACTOR)
        near = [each for each in self._near(word) if self._frequency(each) >= threshold]
        scores = self._score(dict.fromkeys(near, _TYPO)) | scores
        return WordMatch(scores, {word, *near}, forgiven=not as_typed)

    def _containing(self, word: str) -> Iterable[str]:
        if is_unspaced(word):
            return [each for each in self._vocabulary if word in each]
        following = islice(self._vocabulary, bisect_left(self._vocabulary, word), None)
        return takewhile(lambda each: each.startswith(word), following)

    def _ids_starting_with(self, word: str) -> list[str]:
        if len(word) < _MIN_ID_PREFIX:
            return []
        start = word[:7]
        following = islice(self._ids, bisect_left(self._ids, (start,)), None)
        pairs = takewhile(lambda pair: pair[0].startswith(start), following)
        return [id_ for short, id_ in pairs if short.startswith(word) or word in id_.lower()]

    def _near(self, word: str) -> list[str]:
        """Words that this may be a typo for, or a typo for the beginning of."""
        edits = typos_allowed(word)
        if not edits:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        def within(limit: int, choices: list[str]) -> list[int]:
            hits = process.extract(
                word, choices, scorer=OSA.distance, score_cutoff=limit, limit=None
            )
            return [position for _, _, position in hits]

        near = [self._vocabulary[position] for position in within(edits, self._vocabulary)]
        if len(word) == 3:  # Any edit to so short a word makes another; a swap is surely a slip.
            return [each for each in near if sorted(each) == sorted(word)]
        if len(word) >= 5:
            longer = list(self._containing(word[0]))
            for length in (len(word), len(word) + 1):
                beginnings = [each[:length] for each in longer]
                near += [longer[position] for position in within(1, beginnings)]
        return near

    def _frequency(self, word: str) -> int:
        return sum(len(postings.get(word, ())) for postings in self._postings)

    def _score(self, spellings: dict[str, float], fields: slice = _ALL_FIELDS) -> dict[str, float]:
        scores: dict[str, float] = {}
        weakest_first = sorted(spellings.items(), key=lambda item: item[1])
        for postings, (weight, _) in zip(self._postings[fields], _FIELDS[fields], strict=True):
            for spelling, quality in weakest_first:
                if ids := postings.get(spelling):
                    scores.update(dict.fromkeys(ids, weight * quality))
        return scores


def _repost(
    postings: Postings,
    text_of: Callable[[Session], str],
    changes: Iterable[tuple[Session | None, Session | None]],
) -> bool:
    """Apply sessions' changes to one field. True if that brought a new word."""
    words_of = lru_cache(maxsize=512)(words_and_parts)  # Many sessions share a place.
    size = len(postings)
    stale: dict[str, set[str]] = {}
    for before, after in changes:
        session = after or before
        old_text, new_text = (text_of(each) if each else "" for each in (before, after))
        if session is None or old_text == new_text:
            continue
        old, new = words_of(old_text), words_of(new_text)
        for word in old - new:
            stale.setdefault(word, set()).add(session.id)
        for word in new - old:
            postings.setdefault(word, []).append(session.id)
    for word, ids in stale.items():
        postings[word] = [each for each in postings[word] if each not in ids]
    return len(postings) > size
