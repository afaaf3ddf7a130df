"""The full-text index on disk: tantivy, with one index of whole sessions and one of turns.

They are apart because BM25 compares a document's length with the average of its index.
"""

from __future__ import annotations

import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import tantivy

from ..model.session import Session
from ..system.files import make_private_folder
from ..text.words import searchable
from .folder import IndexFolder, TextIndexError
from .passages import Passage

_WRITER_BYTES = 48_000_000
_COMMIT_ATTEMPTS = 5
_LONGEST_WORD = 100


@cache
def tokenizer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    builder = builder.filter(tantivy.Filter.remove_long(_LONGEST_WORD))
    return builder.filter(tantivy.Filter.lowercase()).build()


@cache
def session_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_text_field("about", tokenizer_name="words")
    builder.add_text_field("text", tokenizer_name="words")
    return builder.build()


@cache
def turn_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_integer_field("turn", stored=True)
    builder.add_bytes_field("stored", stored=True, indexed=False)
    builder.add_text_field("text", tokenizer_name="words", index_option="freq")
    builder.add_text_field("commands", tokenizer_name="words", index_option="basic")
    builder.add_text_field("failures", tokenizer_name="words", index_option="basic")
    return builder.build()


@contextmanager
def failures_reported() -> Iterator[None]:
    """tantivy raises ValueError for everything, or panics, which is not even an Exception."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            raise TextIndexError(str(error)) from error
        raise


def _open(folder: Path, schema: tantivy.Schema, create: bool) -> tantivy.Index:
    if create:
        make_private_folder(folder)
    index = tantivy.Index(schema, str(folder)) if create else tantivy.Index.open(str(folder))
    index.register_tokenizer("words", tokenizer())
    index.config_reader("manual")
    return index


class TextWriter:
    """Short-lived, and only made by the holder of the refresh lock."""

    def __init__(self, folder: IndexFolder) -> None:
        is_new = folder.revision() == 0
        if is_new:
            shutil.rmtree(folder.path, ignore_errors=True)
        self._folder, self._is_new = folder, is_new
        with failures_reported():
            self._sessions = _open(folder.sessions, session_schema(), is_new).writer(
                _WRITER_BYTES, 1
            )
            self._turns = _open(folder.turns, turn_schema(), is_new).writer(_WRITER_BYTES, 1)

    def replace(self, session: Session, passages: Sequence[Passage]) -> None:
        key = session.key
        with failures_reported():
            if not self._is_new:
                self._sessions.delete_documents_by_term("key", key)
                self._turns.delete_documents_by_term("key", key)
            if session.trace == "excluded":
                return
            whole = tantivy.Document()
            whole.add_integer("key", key)
            whole.add_text("about", searchable(_about(session)))
            for number, passage in enumerate(passages):
                text = passage.indexed or passage.stored
                whole.add_text("text", text)
                turn = tantivy.Document()
                turn.add_integer("key", key)
                turn.add_integer("turn", number)
                turn.add_bytes("stored", passage.stored.encode())
                turn.add_text("text", text)
                turn.add_text("commands", passage.commands)
                turn.add_text("failures", passage.failures)
                self._turns.add_document(turn)
            self._sessions.add_document(whole)

    def commit(self, revision: int) -> None:
        """Make it all searchable, and note how far the index has followed the catalog."""
        with failures_reported():
            _commit(self._turns)
            _commit(self._sessions)
        self._folder.set_revision(revision)

    def close(self) -> None:
        with failures_reported():
            self._turns.wait_merging_threads()
            self._sessions.wait_merging_threads()


class TextReader:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._opened: tuple[Path, int] | None = None
        self._searchers: tuple[tantivy.Searcher, tantivy.Searcher] | None = None

    def searchers(self, folder: IndexFolder) -> tuple[tantivy.Searcher, tantivy.Searcher] | None:
        """For sessions and for turns, as of the last commit. None before the first."""
        with self._lock:
            current = (folder.path, folder.revision())
            if current != self._opened:
                self._searchers = None
                if current[1]:
                    self._searchers = (
                        _open(folder.sessions, session_schema(), create=False).searcher(),
                        _open(folder.turns, turn_schema(), create=False).searcher(),
                    )
                self._opened = current
            return self._searchers


def _about(session: Session) -> str:
    facts = (session.name, session.folder, session.repository, session.branch)
    return "\n".join(filter(None, facts))


def _commit(writer: tantivy.IndexWriter) -> None:
    # On Windows, a virus scanner or another reader can hold a file for a moment.
    for attempts_left in reversed(range(_COMMIT_ATTEMPTS)):
        try:
            writer.commit()
        except ValueError as error:
            if not attempts_left or "PermissionDenied" not in str(error):
                raise
            time.sleep(0.2)
        else:
            return
