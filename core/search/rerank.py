"""Optional: a cross-encoder has a second look at recall's best sessions."""

from __future__ import annotations

import math
import os
from functools import cache
from importlib import import_module
from typing import Any

from ..errors import HangarError, cause_of
from ..text.cleaning import sanitise
from .recall import RecallHit

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
RERANKED = 10
_PASSAGE_LENGTH = 900
_MODEL_SHARE = 0.4


def rerank(question: str, found: list[RecallHit]) -> list[RecallHit]:
    best = found[:RERANKED]
    if len(best) < 2:
        return found
    pairs = [(sanitise(question), each.passage(_PASSAGE_LENGTH)) for each in best]
    judged = _standardised([float(x) for x in _model().predict(pairs, show_progress_bar=False)])
    keyed = _standardised([each.score for each in best])
    order = sorted(
        range(len(best)), key=lambda n: -(_MODEL_SHARE * judged[n] + (1 - _MODEL_SHARE) * keyed[n])
    )
    return [best[n] for n in order] + found[RERANKED:]


def _standardised(scores: list[float]) -> list[float]:
    mean = sum(scores) / len(scores)
    spread = math.dist(scores, [mean] * len(scores)) or 1
    return [(score - mean) / spread for score in scores]


@cache
def _model() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        cross_encoder = import_module("sentence_transformers").CrossEncoder
    except ImportError as error:
        raise HangarError(
            "Re-ranking needs the `rerank` extra: in Hangar's clone, run pip install '.[rerank]'"
        ) from error
    try:
        try:
            return cross_encoder(MODEL, local_files_only=True)
        except OSError:  # The one time that Hangar uses the network.
            return cross_encoder(MODEL)
    except (OSError, ValueError, RuntimeError) as error:
        raise HangarError(f"The model {MODEL} could not be loaded: {cause_of(error)}") from error
