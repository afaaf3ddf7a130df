"""What was typed into the app's box before. Losing it costs some typing, so failures are silent."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec

from ..system.files import make_private_folder, read_file, write_atomically
from ..text.cleaning import one_line, sanitise
from ..text.redaction import make_safe
from ..text.words import words

_REMEMBERED = 100
_LONGEST = 300


class EarlierQueries:
    def __init__(self, path: Path) -> None:
        self._path = path

    def newest_first(self) -> list[str]:
        try:
            return msgspec.json.decode(read_file(self._path), type=list[str])
        except (OSError, ValueError, msgspec.DecodeError):
            return []

    def remember(self, text: str, was_found: bool) -> None:
        """`was_found` says that some session has all the words just as they were typed."""
        text = one_line(sanitise(text))
        if text and len(text) <= _LONGEST and not _may_hold_a_secret(text, was_found):
            queries = list(dict.fromkeys([text, *self.newest_first()]))[:_REMEMBERED]
            with suppress(OSError):
                make_private_folder(self._path.parent)
                write_atomically(self._path, msgspec.json.encode(queries))

    def forget_all(self) -> None:
        self._path.unlink(missing_ok=True)


def _may_hold_a_secret(text: str, was_found: bool) -> bool:
    """A password typed by itself has no telling shape. But it finds nothing, being redacted."""
    if make_safe(text) != text:
        return True
    return not was_found and not (len(words(text)) > 2 and all(map(_is_plain, text.split())))


def _is_plain(word: str) -> bool:
    letters = word.strip(".,;:?!\"'").replace("'", "")
    is_ordinary = letters.isalpha() and (letters[1:].islower() or len(letters) <= 5)
    return is_ordinary or (letters.isdigit() and len(letters) <= 4)
