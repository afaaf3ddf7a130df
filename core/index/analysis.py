"""How text becomes the index's words. tantivy does the work; Python only covers what it cannot.

Its tokenizer splits at punctuation, and drops case and Latin accents. That leaves the parts of
names such as `getUserName` and `TS2345`, the languages `C++` and `C#`, and other scripts.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase, digits

import tantivy

from ..text.cleaning import fold, sanitise
from ..text.words import UNSPACED, spell_out_languages, split_name

_LONGEST_WORD = 100
_LONGEST_NAME = 60
# Names are looked for in a text's shape, where each pattern can start on one rare letter.
_SHAPE_OF = dict.fromkeys(ascii_lowercase, "a") | dict.fromkeys(ascii_uppercase, "A")
_SHAPE_OF |= dict.fromkeys(digits, "0")
_SHAPES = "".join(_SHAPE_OF.get(chr(byte), " ") for byte in range(256)).encode()
_FROM_FIRST_HUMP = re.compile(rb"A(?:(?<=[a0]A)|(?<=AA)(?=aa))[^ ]*+")
_FINAL_DIGITS = re.compile(rb"0(?<=[aA]0)0*+(?![^ ])")
_REST_OF_VERSION = re.compile(rb"(?:\.\d+)*\b")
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
    encoded = text.encode()
    shape = encoded.translate(_SHAPES)
    names = [
        encoded[shape.rfind(32, 0, found.start()) + 1 : found.end()]
        for found in _FROM_FIRST_HUMP.finditer(shape)
    ]
    for found in _FINAL_DIGITS.finditer(shape):
        start = shape.rfind(32, 0, found.start()) + 1
        if shape.find(b"0", start, found.start()) < 0:  # With earlier digits, it is a hash.
            rest = _REST_OF_VERSION.match(encoded, found.end())
            names.append(encoded[start : (rest or found).end()])
    return " ".join(map(_in_parts, dict.fromkeys(names))) if names else ""


@lru_cache(maxsize=50_000)
def _in_parts(name: bytes) -> str:
    return split_name(name.decode()) if len(name) < _LONGEST_NAME else ""
