"""File names that every system accepts, whatever a title holds."""

from __future__ import annotations

import re
import time

from ..text.cleaning import first_bytes, fold

_SLUG_BYTES = 60
_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def slug(title: str) -> str:
    """Letters and digits of any script, in lower case, with hyphens between."""
    joined = "-".join(re.findall(r"[^\W_]+", fold(title)))
    short = first_bytes(joined, _SLUG_BYTES).strip("-") or "untitled"
    return f"{short}-1" if _RESERVED.fullmatch(short) else short


def stamp(at: float) -> str:
    return time.strftime("%Y-%m-%d-%H-%M-%S", time.gmtime(at))


def session_file(created_at: float, title: str, digest: str) -> str:
    return f"{stamp(created_at)}_{slug(title)}_{digest[:12]}.md"


def combined_file(at: float, extension: str) -> str:
    return f"chat_history_{stamp(at)}.{extension}"
