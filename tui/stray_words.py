"""Tells a word that was meant for the search box from a row of one-letter commands.

A letter is a command at once, unless it is risky or closely follows another command.
Then it is held for a moment, to see whether it is part of a word.
"""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct
from textual.events import Key

PAUSE_SECONDS = 0.35
"""A gap this long between two letters ends a word."""
_LETTERS_IN_A_WORD = 3


class Verdict(Struct, frozen=True):
    keys: list[Key] = []
    """The keys to obey now, in order."""
    word: str = ""
    """The letters so far, once they have proved to be a word."""


class StrayWords:
    def __init__(self, moves: Collection[str], risky: Collection[str]) -> None:
        """`moves` are letters that only move the cursor. `risky` ones are always held."""
        self._moves, self._risky = set(moves), set(risky)
        self._held: list[Key] = []
        self._last_time = 0.0
        self.letters = ""
        """The letters that were typed in a row, up to now."""

    def hear(self, key: Key) -> Verdict:
        letter = key.character or ""
        if not letter.isalpha():
            return Verdict([*self.end_word(), key])
        is_prompt = key.time - self._last_time < PAUSE_SECONDS
        released = (
            [] if is_prompt and _is_cased_as_a_word(self.letters + letter) else self.end_word()
        )
        is_new = letter not in self.letters and letter not in self._moves
        self.letters += letter
        self._last_time = key.time
        commands = len(set(self.letters) - self._moves)
        if commands >= _LETTERS_IN_A_WORD:
            word = self.letters
            self.end_word()
            return Verdict(word=word)
        self._held.append(key)
        if is_new and (commands > 1 or letter in self._risky):
            return Verdict(released)
        return Verdict(released + self._release())

    def is_waiting_after(self, key: Key) -> bool:
        """Whether this key is held, and none has come since."""
        return bool(self._held) and self._held[-1] is key

    def end_word(self) -> list[Key]:
        """Start afresh, and return the held keys, which were commands after all."""
        self.letters = ""
        return self._release()

    def _release(self) -> list[Key]:
        held, self._held = self._held, []
        return held


def _is_cased_as_a_word(letters: str) -> bool:
    return letters[1:] == letters[1:].lower() or letters == letters.upper()
