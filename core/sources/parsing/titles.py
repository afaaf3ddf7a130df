"""Tells a real title from an echo of a prompt, which may hold a secret and is never a title."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...model.transcript import Transcript
from ...text.cleaning import one_line

_FORK_MARKS = re.compile(r"^(?:Forked: ){1,9}|(?: \(fork(?: #?\d{1,9})?\)){1,9}$")
_ELLIPSES = ("...", "…")
_LONGER_THAN_A_TOPIC = 40
_LONGER_THAN_A_TITLE = 100
_PROMPTS_COMPARED = 3


def real_title(candidates: Iterable[str | None], transcript: Transcript) -> str | None:
    """The first candidate that is not an echo."""
    prompts = transcript.prompts[:_PROMPTS_COMPARED]
    for candidate in candidates:
        if candidate and candidate.strip() and not _is_echo(candidate, prompts):
            return candidate
    return None


def _is_echo(candidate: str, prompts: list[str]) -> bool:
    title = _FORK_MARKS.sub("", one_line(candidate))
    was_cut = title.endswith(_ELLIPSES)
    # This holds even when the prompt itself was lost.
    if "\n" in candidate.strip() or (was_cut and len(title) >= _LONGER_THAN_A_TITLE):
        return True
    stem = title.rstrip(".… ")
    for prompt in prompts:
        opening = prompt.lstrip()[: 4 * len(candidate) + 200]
        # A short generated title may happen to be how the prompt begins.
        is_whole_line = title in (one_line(opening), one_line(opening.partition("\n")[0]))
        is_cut_line = was_cut or len(stem) >= _LONGER_THAN_A_TOPIC
        if is_whole_line or (is_cut_line and one_line(opening).startswith(stem)):
            return True
    return False
