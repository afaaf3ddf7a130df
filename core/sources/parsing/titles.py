"""Tells a real title from an echo of a prompt, which may hold a secret and is never a title."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...model.transcript import Transcript
from ...text.cleaning import one_line
from .injected import starts_with_injected_text, typed_text

_FORK_MARKS = re.compile(r"^(?:Forked: ){1,9}|(?: \(fork(?: #?\d{1,9})?\)){1,9}$")
_MASK = re.compile(r"\*{3,}|•{3,}|[\[<](?:redacted|filtered|masked)[^\]>]{0,40}[\]>]", re.I)
"""What an agent puts in place of a secret that it recognises."""
_ELLIPSES = ("...", "…")
_LONGER_THAN_A_PHRASE = 20
_LONGER_THAN_A_TOPIC = 40
_LONGER_THAN_A_TITLE = 100


def real_title(
    candidates: Iterable[str | None], transcript: Transcript, undone: Sequence[str] = ()
) -> str | None:
    """The first candidate that echoes no prompt, neither the transcript's nor an undone one."""
    titles = [candidate for candidate in candidates if candidate and candidate.strip()]
    prompts = [*transcript.prompts, *undone] if titles else []
    return next((title for title in titles if not is_echo(title, prompts)), None)


def is_echo(candidate: str, prompts: Iterable[str]) -> bool:
    """Whether a title is one of the prompts, be it cut short or with its secrets masked."""
    title = _FORK_MARKS.sub("", one_line(candidate))
    was_cut = title.endswith(_ELLIPSES)
    # These hold even when the prompt itself was lost.
    if "\n" in candidate.strip() or (was_cut and len(title) >= _LONGER_THAN_A_TITLE):
        return True
    if starts_with_injected_text(title) or "<pasted_content" in title:
        return True
    stem = title.rstrip(".… ")
    pieces = _MASK.split(stem)
    # Most prompts are ruled out by one word, which is far quicker than evening out their spaces.
    word = max(" ".join(pieces).split(), key=len, default="")
    suspects = (prompt for prompt in prompts if word in prompt)
    if was_cut or len(pieces) > 1 or len(stem) >= _LONGER_THAN_A_TOPIC:
        return any(_has_in_order(one_line(prompt), pieces) for prompt in suspects)
    return any(_is_opening(title, typed_text(prompt)) for prompt in suspects)


def _has_in_order(text: str, pieces: list[str]) -> bool:
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def _is_opening(title: str, prompt: str) -> bool:
    """Whether a short title is a prompt's first line, or that line cut inside a word.

    A generated title may happen to be the first few whole words of a prompt.
    """
    opening = prompt.lstrip()[: 4 * len(title) + 200]
    text = one_line(opening)
    if not text.startswith(title):
        return False
    if title in (text, one_line(opening.partition("\n")[0])):
        return True
    return len(title) >= _LONGER_THAN_A_PHRASE and text[len(title)] != " "
