"""The one sanitiser for history text, and small helpers for comparing and showing it."""

from __future__ import annotations

import json
import re
import unicodedata

_COLOUR_OR_MODE = re.compile(r"\x1b\[[0-9;:?]{0,64}[mKhl]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ASCII = bytes(range(128))
_ASCII_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_ACCENT = re.compile(r"[\u0300-\u036f]")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def sanitise(text: str) -> str:
    """Make text safe for a terminal and for UTF-8.

    Colour codes are dropped, since they would split words. Any other escape stays visible.
    """
    if _is_clean(text):
        return text
    text = _COLOUR_OR_MODE.sub("", text).replace("\x1b", "␛")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("", replace_surrogates(text))


def decode_text(content: bytes) -> str:
    """A file's text, in UTF-8 or as its first bytes say. A stray byte becomes U+FFFD."""
    return content.decode(encoding_of(content), "replace")


def encoding_of(content: bytes) -> str:
    """The codec for a file that begins so. The zeros that a crash leaves are not UTF-32."""
    return "utf-8" if content.startswith(bytes(4)) else json.detect_encoding(content)


def _is_clean(text: str) -> bool:
    """Whether text needs no sanitising. Its bytes are far quicker to search than its characters."""
    try:
        encoded = text.encode()
    except UnicodeEncodeError:  # It holds a surrogate.
        return False
    if len(encoded.translate(None, _ASCII_CONTROLS)) != len(encoded):
        return False
    return text.isascii() or not _CONTROL.search(encoded.translate(None, _ASCII).decode())


def replace_surrogates(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def joined_lines(text: str) -> str:
    """One line that shows where the lines ended, since a command means something else without."""
    return " ⏎ ".join(filter(None, map(str.strip, text.splitlines())))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def first_bytes(text: str, size: int) -> str:
    """As many whole characters as fit in so many bytes of UTF-8."""
    return text[:size].encode()[:size].decode(errors="ignore")


def fold(text: str) -> str:
    """The form in which text is compared when searching: no case and no accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_UNACCENTED)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def last_segment(path: str) -> str:
    """The final name in a path from any system."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path
