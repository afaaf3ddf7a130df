"""How text becomes the index's words. tantivy does the work; Python only covers what it cannot.

Its tokenizer splits at punctuation, and drops case and Latin accents. That leaves the parts of
names such as `getUserName` and `TS2345`, the languages `C++` and `C#`, and other scripts.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache

import tantivy

from ..text.cleaning import fold, sanitise
from ..text.words import UNSPACED, spell_out_languages, split_name

_LONGEST_WORD = 100
_LONGEST_NAME = 60
_NAME = (
    r"[A-Za-z0-9]*(?:[a-z0-9][A-Z]|[A-Z][A-Z][a-z]{2})[A-Za-z0-9]*"
    r"|(?-u:\b)[A-Za-z]+[0-9]+(?:\.[0-9]+)*(?-u:\b)"
)
# Combining marks and every alphabet but Latin. Symbols, box drawing and emoji are not among them.
_BEYOND_LATIN = r"[\u0300-\u1dff\u1f00-\u1fff\u3040-\ud7ff\uf900-\ufdff\uff66-\uffdc]"


@cache
def word_analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    builder = builder.filter(tantivy.Filter.remove_long(_LONGEST_WORD))
    return builder.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.ascii_fold()).build()


def tokens(text: str) -> list[str]:
    """The words of a query, split exactly as the index splits."""
    return word_analyzer().analyze(prepared(sanitise(text)))


def prepared(text: str) -> str:
    """The text for the tokenizer. Nearly always, that is the very same object.

    In scripts with no spaces, each letter becomes a word, and is searched for within a phrase.
    """
    text = spell_out_languages(text)
    if text.isascii() or not re.search(_BEYOND_LATIN, text):
        return text
    return re.sub(f"[{UNSPACED}]", r" \g<0> ", fold(text))


def parts_of_names(text: str) -> str:
    """The names in a text that have parts, each once, with spaces between the parts."""
    names = _name_finder().analyze(text)
    return " ".join(map(_split_name, dict.fromkeys(names))) if names else ""


@cache
def _name_finder() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(_NAME))
    return builder.filter(tantivy.Filter.remove_long(_LONGEST_NAME)).build()


_split_name = lru_cache(maxsize=20_000)(split_name)
