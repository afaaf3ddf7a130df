"""The one index: a document for each passage, in tantivy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec
import tantivy
from msgspec import Struct

from ..model.passage import Passage, PassageKind
from .analysis import parts_of_names, prepared, word_analyzer
from .folder import TextIndexError

SAID, PRINTED, ABOUT = range(3)
"""The grades of passage. Other commands' output and diffs are printed, and rank below the rest."""
GRADES = 4
"""A passage's `slot` is its session's key times this, plus its grade, so one count gives both."""

_GRADE_OF = {PassageKind.ABOUT: ABOUT, PassageKind.OUTPUT: PRINTED, PassageKind.DIFF: PRINTED}


class _PassageFields(Struct, omit_defaults=True, gc=False):
    key: int
    slot: int
    turn: int
    kind: int
    text: str
    parts: str = ""
    original: bytes = b""
    """The passage as it was written, where `text` had to differ from that."""


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("key", fast=True)
    builder.add_unsigned_field("slot", indexed=True, fast=True)
    builder.add_integer_field("turn", fast=True)
    builder.add_unsigned_field("kind", fast=True)
    builder.add_text_field("text", stored=True, tokenizer_name="words")
    builder.add_text_field("parts", tokenizer_name="words")
    builder.add_bytes_field("original", stored=True, indexed=False)
    return builder.build()


def document(key: int, passage: Passage) -> str:
    """A passage as the JSON that the index's writer takes."""
    text = prepared(passage.text)
    original = b"" if text is passage.text else passage.text.encode()
    slot = key * GRADES + _GRADE_OF.get(passage.kind, SAID)
    fields = _PassageFields(
        key, slot, passage.turn, passage.kind, text, parts_of_names(passage.text), original
    )
    return msgspec.json.encode(fields).decode()


def open_index(folder: Path, create: bool = False) -> tantivy.Index:
    index = tantivy.Index(schema(), str(folder)) if create else tantivy.Index.open(str(folder))
    index.register_tokenizer("words", word_analyzer())
    index.config_reader("manual")
    return index


@contextmanager
def failures_reported() -> Iterator[None]:
    """tantivy raises ValueError for everything, or panics, which is not even an Exception."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            raise TextIndexError(str(error)) from error
        raise
