"""What counts as a word, for the filter, the index and highlighting."""

from __future__ import annotations

import re

from .cleaning import fold

UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Scripts in which a word can sit anywhere in a run of letters: Thai, Chinese, Japanese, Korean."""

_WORD = re.compile(r"[^\W_]+")
# These two take milliseconds to compile, so that is left to their first use.
_UNSPACED_LETTER = f"[{UNSPACED}]"
_SCRIPT_RUN = rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+"
# Starting on the capital lets the engine skip quickly over lower-case text.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z][A-Z])(?=[a-z]{2}))")
_FIRST_DIGIT = re.compile(r"(?<=[A-Za-z])(?=\d[\d.]*$)")

LANGUAGES = {"cplusplus": "c++", "csharp": "c#", "fsharp": "f#"}
"""Names that would be a single letter without their punctuation, by the word that stands in."""
_LANGUAGE = re.compile(r"(?<![\w+#])(?:c\+\+(?!\+)|[cf]#(?![a-z#]))", re.IGNORECASE)
_STAND_INS = {name: word for word, name in LANGUAGES.items()}


def spell_out_languages(text: str) -> str:
    """The text with a word in place of each C++, C# and F#. With none, it is the same object."""
    has_sharp = "#" in text and any(name in text for name in ("C#", "c#", "F#", "f#"))
    if has_sharp or ("+" in text and ("C++" in text or "c++" in text)):
        return _LANGUAGE.sub(lambda name: f"{_STAND_INS[name[0].lower()]} ", text)
    return text


def words(text: str) -> list[str]:
    folded = fold(spell_out_languages(text))
    return _WORD.findall(folded) if folded.isascii() else re.findall(_SCRIPT_RUN, folded)


def words_and_parts(text: str) -> set[str]:
    """The words, and also the parts of `camelCase` ones."""
    split = split_humps(text)
    return set(words(text if split == text else f"{text} {split}"))


def split_humps(text: str) -> str:
    return _HUMP.sub(r" \g<0>", text)


def split_name(name: str) -> str:
    """A name with spaces between its parts: "get User Name", "TS 2345", "v 1.25.6"."""
    return _FIRST_DIGIT.sub(" ", split_humps(name))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(_UNSPACED_LETTER, word))


def typos_allowed(word: str) -> int:
    """How many edits a word may be off by. In a code, one character is the whole difference."""
    if not word.isalpha() or is_unspaced(word):
        return 0
    return 2 if len(word) >= 8 else 1 if len(word) >= 3 else 0
