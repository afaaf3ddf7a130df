"""Where in a text the words of a search are."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from .cleaning import fold
from .words import LANGUAGES, is_unspaced, split_humps

Span = tuple[int, int]


class Highlighter(Struct, frozen=True):
    words: frozenset[str] = frozenset()
    """The words, folded. Each matches at the start of a word, or of a part of one.

    A space in one stands for any punctuation, or none.
    """

    def __bool__(self) -> bool:
        return bool(self.words)

    def spans(self, text: str) -> list[Span]:
        if not self.words:
            return []
        folded, origins = _fold_with_origins(text)
        spans = []
        for match in _pattern(self.words).finditer(folded):
            start, end = match.span()
            if origins:
                start, end = origins[start], max(origins[end], origins[end - 1] + 1)
            if is_unspaced(match[0]) or _starts_word(text, start):
                spans.append((start, end))
        return spans

    def is_in(self, text: str) -> bool:
        return bool(_pattern(self.words).search(fold(text)) and self.spans(text))

    def variety(self, text: str) -> int:
        """How many different words of the search the text has."""
        return len({text[start:end].lower() for start, end in self.spans(text)})


@lru_cache(maxsize=16)
def _pattern(words: frozenset[str]) -> re.Pattern[str]:
    def pattern(phrase: str) -> str:
        spelled = r"[\W_]{0,20}+".join(map(_word_pattern, phrase.split(" ")))
        # Among other words, "a" or "to" would mark the start of half the text.
        is_whole = len(words) > 1 and len(phrase) <= 2 and phrase.isascii()
        return rf"{spelled}(?![^\W_])" if is_whole else spelled

    return re.compile("|".join(map(pattern, sorted(words, key=len, reverse=True))))


def _word_pattern(word: str) -> str:
    return f"(?:{word}|{re.escape(LANGUAGES[word])})" if word in LANGUAGES else re.escape(word)


def _fold_with_origins(text: str) -> tuple[str, list[int]]:
    """The folded text and, where folding moved anything, each character's place in the original."""
    if text.isascii():
        return text.lower(), []
    pieces = [_fold_character(character) for character in text]
    origins = [position for position, piece in enumerate(pieces) for _ in piece]
    return "".join(pieces), [*origins, len(text)]


_fold_character = lru_cache(maxsize=4096)(fold)


def _starts_word(text: str, position: int) -> bool:
    before = text[position - 1] if position else " "
    if not (before.isalnum() or unicodedata.combining(before)) or is_unspaced(before):
        return True
    if before.isalpha() and text[position].isdigit():
        return True
    return split_humps(text[position - 1 : position + 3])[1:2] == " "
