"""What counts as a word, for the filter and for highlighting."""

from __future__ import annotations

import re

from .cleaning import fold

UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Scripts in which a word can sit anywhere in a run of letters: Thai, Chinese, Japanese, Korean."""

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"\b\w[a-z0-9_]{0,80}+[A-Z]\w*+")
# These two take milliseconds to compile, so that is left to their first use.
_UNSPACED_LETTER = f"[{UNSPACED}]"
_SCRIPT_RUN = rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+"
# Starting on the capital lets the engine skip quickly over lower-case text.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z][A-Z])(?=[a-z]{2}))")


def words(text: str) -> list[str]:
    folded = fold(text)
    return _WORD.findall(folded) if folded.isascii() else re.findall(_SCRIPT_RUN, folded)


def words_and_parts(text: str) -> set[str]:
    """The words, and also the parts of `camelCase` ones."""
    split = split_humps(text)
    return set(words(text if split == text else f"{text} {split}"))


def split_humps(text: str) -> str:
    return _HUMP.sub(r" \g<0>", text)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(_UNSPACED_LETTER, word))


def typos_allowed(word: str) -> int:
    """None in numbers and codes, where one character is the whole difference."""
    if not word.isalpha() or is_unspaced(word):
        return 0
    return 2 if len(word) >= 8 else 1 if len(word) >= 3 else 0


def searchable(text: str) -> str:
    """Text for the index, whose tokenizer only lowers case and splits at punctuation.

    The parts of `camelCase` names follow the text, so that phrases still match as written. In
    unspaced scripts each letter becomes a word, and is searched for as part of a phrase.
    """
    if _HUMP.search(text):
        names = dict.fromkeys(name for name in _NAME.findall(text) if _HUMP.search(name))
        text = f"{text}\n{split_humps(' '.join(names))}"
    return spaced(text)


def spaced(text: str) -> str:
    return text if text.isascii() else re.sub(_UNSPACED_LETTER, r" \g<0> ", fold(text))
