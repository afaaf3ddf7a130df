"""Reads a sentence: its filler counts for nothing, and a time and a place are hints."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from datetime import date

from msgspec import Struct

from ..library.library import Library
from ..model.session import Session
from ..text.cleaning import last_segment
from ..text.words import words
from .dates import Period, split_time_hint
from .stop_words import STOP_WORDS

_TIME_HINT, _PLACE_HINT = 1.0, 1.5
_LONGEST_NAME_IN_WORDS = 4
_BEFORE_A_PLACE = frozenset("at for from in on with".split())

_CHAT = r"(?:chat|conversation|convo|discussion|session|thread)s?"
# "Session" and "find" may be what a question is about, so they go only where they frame it.
_FRAMES = (
    r"^\s*(?:(?:can|could) you |please |help me |i want to |i need to )*"
    r"(?:find|show|open|search(?: for)?|look(?:ing)? (?:for|up)|pull up|bring up)"
    r"(?= (?:me|the|that|a|my|our|where|when|what|how)\b)",
    rf"\b(?:the|that|a|my|our|this|which) (?:old |earlier |copilot )?(?:{_CHAT}|one|time)"
    r"(?= (?:where|when|about|in which|on|with|from|that|did|was|i|we)\b|\W*$)",
    r"\b(?:i|we|you) (?:were |was |had |have )?(?:talk|chatt?|discuss|ask|work|mention)(?:ed|ing)?"
    r"(?: about| on)?\b",
)


class Understanding(Struct, frozen=True):
    wording: str
    """The sentence without its framing and its time."""
    subject: list[str]
    """What is left as typed, once filler and places are gone too."""
    places: Mapping[str, frozenset[int]]
    """Each workspace, customer or repository that it names, with the keys of the sessions there."""
    period: Period | None
    is_sentence: bool
    """False for a few plain words, of which none is filler."""

    def __str__(self) -> str:
        period = self.period.label if self.period else ""
        return " · ".join(filter(None, [" ".join(self.subject).lower(), *self.places, period]))

    def weight(self, session: Session) -> float:
        """A factor for a session's score, which is above 1 if it fits the hints."""
        weight = 1.0
        if self.period:
            weight += _TIME_HINT * self.period.closeness(session.created_at, session.updated_at)
        if any(session.key in keys for keys in self.places.values()):
            weight *= 1 + _PLACE_HINT
        return weight


class PlaceNames:
    """The names of one library's workspaces, repository owners, repositories and folders."""

    def __init__(self, library: Library) -> None:
        self._unmistakable: dict[str, list[list[int]]] = {}
        self._ordinary: dict[str, list[list[int]]] = {}
        for workspace in library.workspaces:
            keys = [session.key for session in library.listed(workspace)]
            _note(self._unmistakable, [workspace.name], keys)
        by_place: dict[tuple[str | None, str | None], list[int]] = {}
        for session in library.sessions:
            by_place.setdefault((session.repository, session.folder), []).append(session.key)
        for (repository, folder), keys in by_place.items():
            owner, _, name = (repository or "").rpartition("/")
            folder_name = last_segment(folder or "")
            _note(self._unmistakable, [owner, repository or ""], keys)
            # A customer's name often begins its folders' names, as in contoso-api.
            _note(self._ordinary, [name, folder_name, *words(folder_name)[:1]], keys)

    def keys_in(self, name: str, is_pointed_at: bool) -> frozenset[int]:
        """A repository may be called "api", so its name needs a word such as "in" before it."""
        groups = self._unmistakable.get(name, [])
        if groups or is_pointed_at:
            groups = groups + self._ordinary.get(name, [])
        return frozenset().union(*groups)


def understand(text: str, names: PlaceNames, today: date) -> Understanding:
    wording, period = split_time_hint(text, today)
    for frame in _FRAMES:
        wording = re.sub(frame, " ", wording, flags=re.IGNORECASE)
    typed = [each.strip(".,;:?!") for each in wording.split()]
    subject: list[str] = []
    places: dict[str, frozenset[int]] = {}
    position = 0
    while position < len(typed):
        name, length, keys = _place_at(typed, position, names)
        if keys:
            places[name] = keys
        elif not STOP_WORDS.issuperset(words(typed[position])):
            subject.append(typed[position])
        position += length
    has_filler = any(STOP_WORDS.issuperset(words(each) or ["?"]) for each in typed)
    is_framed = len(typed) < len(text.split())
    return Understanding(
        wording, subject, places, period, is_framed or (has_filler and len(typed) > 2)
    )


def _place_at(typed: list[str], start: int, names: PlaceNames) -> tuple[str, int, frozenset[int]]:
    """The longest name of a place that begins at a word, its length in words, and its sessions."""
    before = [each.lower() for each in typed[max(0, start - 2) : start] if each.lower() != "the"]
    is_pointed_at = bool(before) and before[-1] in _BEFORE_A_PLACE
    for length in range(min(_LONGEST_NAME_IN_WORDS, len(typed) - start), 0, -1):
        said = " ".join(typed[start : start + length]).lower().removesuffix("'s")
        name = " ".join(words(said))
        if name not in STOP_WORDS and (keys := names.keys_in(name, is_pointed_at)):
            return said, length, keys
    return "", 1, frozenset()


def _note(index: dict[str, list[list[int]]], names: Iterable[str], keys: list[int]) -> None:
    for name in {" ".join(words(name)) for name in names} - {""}:
        index.setdefault(name, []).append(keys)
