"""Turns text into a vector with MiniLM on onnxruntime, and compares vectors."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from ..errors import cause_of
from .model_files import TOKENIZER, WEIGHTS, MeaningError

VECTOR_BYTES = 384
"""A vector has a signed byte for each of the model's dimensions."""
_LONGEST_IN_TOKENS = 256
# No part of a unit vector of this model comes near 0.5, so this uses most of a byte's range.
_SCALE = 256


class Model:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # It works in the background, and leaves cores free.
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                folder / WEIGHTS, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Both libraries raise a bare Exception for a damaged file.
            raise MeaningError(f"The model in {folder} is damaged: {cause_of(error)}") from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(_LONGEST_IN_TOKENS)
        self._tokenizer = tokenizer.compile()

    def vector(self, text: str) -> bytes:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        scaled = np.rint(mean * (_SCALE / np.linalg.norm(mean)))
        return bytes(scaled.clip(-127, 127).astype(np.int8).tobytes())


@cache
def loaded_model(folder: Path) -> Model:
    return Model(folder)


def closeness(question: bytes, turns: bytes) -> tuple[float, int]:
    """How close a session's turns come to a question, and the place of the closest.

    It is the mean of two cosines: that of the closest turn, and that of all the turns together.
    """
    wanted = np.frombuffer(question, np.int8) / np.float32(_SCALE)
    vectors = np.frombuffer(turns, np.int8).reshape(-1, VECTOR_BYTES) / np.float32(_SCALE)
    cosines, together = vectors @ wanted, vectors.sum(axis=0)
    place = int(cosines.argmax())
    return float(cosines[place] + together @ wanted / (together @ together) ** 0.5) / 2, place
