"""Makes a text, or the two ends of a long one, safe to cache and show."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from ..cleaning import sanitise
from .reach import REACH, Secret

_MARGIN = 2 * REACH


def make_safe(text: str) -> str:
    """Text as it may be cached and shown: sanitised, then redacted."""
    return redact(sanitise(text))


def all_made_safe(texts: list[str]) -> list[str]:
    """Each of the texts, sanitised and redacted."""
    return [make_safe(text) if text else text for text in texts]


def redact(text: str) -> str:
    """The text with each secret replaced by `[redacted:<kind>]`."""
    secrets = _secret_finder()(text)
    return _hide(text, secrets, 0, len(text)) if secrets else text


def redact_noting(text: str, found: set[str]) -> str:
    """Like `redact`, and adds each secret to a set, so that one that is repeated counts once."""
    secrets, done = _secret_finder()(text), 0
    for secret in secrets:
        if secret.start >= done:
            found.add(text[secret.start : secret.end])
        done = max(done, secret.end)
    return _hide(text, secrets, 0, len(text)) if secrets else text


def head_and_tail(text: str, head: int, tail: int) -> str:
    """The first `head` and last `tail` characters of a text, made safe, with a line "…" between.

    Cuts fall at line ends where that keeps at least half. Secrets are looked for before cutting,
    as far into the middle as any rule can see, so what `make_safe` would hide stays hidden.
    """
    text = sanitise(text)
    if len(text) <= head + tail:
        return redact(text)
    head_end = text.rfind("\n", head // 2, head + 1)
    if head_end < 0:
        head_end = head
    tail_start = len(text) - tail
    line_end = text.find("\n", tail_start - 1, len(text) - tail // 2 - 1)
    if line_end >= 0:
        tail_start = line_end + 1
    spans = [(0, head_end), (tail_start, len(text))]
    if tail_start - head_end <= 2 * _MARGIN:  # The two would be looked at with all between them.
        secrets = _secret_finder()(text)
        first, last = (_hide(text, secrets, *span) if span[0] < span[1] else "" for span in spans)
    else:
        first, last = (_redacted_part(text, *span) for span in spans)
    return "\n".join(filter(None, [first, "…", last]))


def _redacted_part(text: str, start: int, end: int) -> str:
    if start == end:
        return ""
    # Only two kinds of secret can be longer than a rule's reach: one word, and a private key.
    word_start = max(text.rfind(" ", 0, start), text.rfind("\n", 0, start))
    first = max(0, word_start - _MARGIN)
    key_start = text.rfind("-----BEGIN", 0, first + len("-----BEGIN"))
    if key_start >= 0 and text.find("-----END", key_start, first) < 0:
        first = key_start
    window = text[first : end + _MARGIN]
    return _hide(window, _secret_finder()(window), start - first, end - first)


def _hide(text: str, secrets: list[Secret], start: int, end: int) -> str:
    """`text[start:end]` without the secrets. Of several that overlap, the first gives the kind."""
    pieces: list[str] = []
    done = start
    for secret in secrets:
        if secret.end <= done or secret.start >= end:
            continue
        if secret.start >= done or not pieces:
            pieces += [text[done : secret.start], f"[redacted:{secret.kind}]"]
        done = secret.end
    return "".join(pieces) + text[done:end]


@cache
def _secret_finder() -> Callable[[str], list[Secret]]:
    # Imported on first use, since a command that reads only the cache needs no rules.
    from .scanner import SecretScanner

    return SecretScanner().find_secrets
