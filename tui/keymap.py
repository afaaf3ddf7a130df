"""Which keys the actions have, once the user's `[keys]` are applied, and how to write them."""

from __future__ import annotations

from collections.abc import Mapping

from textual.keys import KEY_TO_UNICODE_NAME, Keys, key_to_character

from .keys import ACTIONS

_NAMED_KEYS = {key.value for key in Keys} | set(KEY_TO_UNICODE_NAME)
_MODIFIERS = {"ctrl", "shift", "alt", "meta", "super"}
_LABELS = {
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "enter": "⏎",
    "escape": "esc",
}


class Keymap:
    def __init__(self, configured: Mapping[str, str]) -> None:
        self.overrides: dict[str, str] = {}
        """The part of `[keys]` that can be used."""
        self.mistakes: list[str] = []
        for name, keys in configured.items():
            if name not in ACTIONS:
                self.mistakes.append(f"there is no action `{name}`")
            elif not all(_is_key(key.strip()) for key in keys.split(",")):
                self.mistakes.append(f"`{keys}`, for `{name}`, is not a key")
            else:
                self.overrides[name] = keys

    def labels(self, action: str) -> list[str]:
        """An action's keys, as people write them."""
        keys = self.overrides.get(action, ACTIONS[action].keys)
        return [_label(key.strip()) for key in keys.split(",") if key]

    def label(self, action: str) -> str:
        """An action's first key, or the palette's if it has none."""
        return (self.labels(action) or self.labels("palette"))[0]


def _is_key(key: str) -> bool:
    *modifiers, base = [key] if len(key) == 1 else key.split("+")
    is_known = len(base) == 1 or base in _NAMED_KEYS or bool(base and key_to_character(base))
    return is_known and set(modifiers) <= _MODIFIERS


def _label(key: str) -> str:
    character = key_to_character(key)
    return _LABELS.get(key) or (character if character and character.strip() else key)
