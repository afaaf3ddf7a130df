"""Embeds the turns that are new or have changed, from the redacted text that the index holds."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

from ..index.reader import IndexReader
from ..index.schema import failures_reported
from ..model.passage import Passage
from .model import VECTOR_BYTES, Model
from .vectors import Backlog, SessionVectors, VectorStore

# Together they about fill what the model reads, so a long prompt does not crowd out its answer.
_PROMPT_LENGTH, _ANSWER_LENGTH = 500, 600


def embed(store: VectorStore, backlog: Backlog, model: Model) -> Iterator[int]:
    """Works through a backlog, and yields the sessions done after each turn and each session."""
    with failures_reported():
        index = IndexReader().current(backlog.index_folder)
    if index is None:
        return
    for done, key in enumerate(backlog.revisions):
        with failures_reported():
            texts = {each.turn: _text_of(each) for each in index.openings(key)}
        known = _by_text_hash(store.of_session(key))
        hashes = [zlib.crc32(text.encode()) for text in texts.values()]
        for text_hash, text in zip(hashes, texts.values(), strict=True):
            if text_hash not in known:
                yield done
                known[text_hash] = model.vector(text)
        vectors = b"".join(known[each] for each in hashes)
        store.write(backlog, key, SessionVectors(list(texts), hashes, vectors))
        yield done + 1


def _text_of(opening: Passage) -> str:
    prompt, answer = opening.parts
    return f"{prompt[:_PROMPT_LENGTH]}\n{answer[:_ANSWER_LENGTH]}"


def _by_text_hash(embedded: SessionVectors) -> dict[int, bytes]:
    return {
        text_hash: embedded.vectors[place * VECTOR_BYTES : (place + 1) * VECTOR_BYTES]
        for place, text_hash in enumerate(embedded.text_hashes)
    }
