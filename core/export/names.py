"""File names that every system accepts, whatever a title holds."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from itertools import count

from ..text.cleaning import first_bytes, fold

PAGES_FOLDER = "sessions"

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


def session_page(created_at: float, title: str, digest: str) -> str:
    return f"{PAGES_FOLDER}/{stamp(created_at)}_{slug(title)}_{digest[:12]}.html"


def contents_pages() -> Iterator[str]:
    """The names that the page of contents may have, best first."""
    yield "index.html"
    yield from (f"index-{number}.html" for number in count(2))


def combined_file(at: float, extension: str) -> str:
    return f"chat_history_{stamp(at)}.{extension}"
