"""Which keys the actions have, once the user's `[keys]` are applied, and how to write them."""

from __future__ import annotations

from collections.abc import Mapping

from textual.keys import KEY_TO_UNICODE_NAME, Keys, key_to_character

from .keys import ACTIONS, NO_KEY

_NAMED_KEYS = {key.value for key in Keys} | {"slash", *KEY_TO_UNICODE_NAME}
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
        self.mistakes: list[str] = []
        chosen: dict[str, list[str]] = {}
        for name, keys in configured.items():
            if name not in ACTIONS:
                self.mistakes.append(f"there is no action `{name}`")
            elif not all(_is_key(key.strip()) for key in keys.split(",")):
                self.mistakes.append(f"`{keys}`, for `{name}`, is not a key")
            else:
                chosen[name] = _split(keys)
        self._keys = {name: chosen.get(name) or _defaults_left(name, chosen) for name in ACTIONS}
        self.overrides = {
            name: ",".join(self._keys[name]) or NO_KEY for name in _sharing_keys_with(chosen)
        }
        """The keymap to give Textual."""

    def labels(self, action: str) -> list[str]:
        """An action's keys, as people write them."""
        return [_label(key) for key in self._keys[action]]

    def label(self, action: str) -> str:
        """An action's first key, or the palette's if it has none."""
        return (self.labels(action) or self.labels("palette"))[0]


def _split(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key]


def _defaults_left(name: str, chosen: Mapping[str, list[str]]) -> list[str]:
    """An action's usual keys, but for any that the user gave to one that is heard with it."""
    modes = set(ACTIONS[name].modes)
    rivals = (other for other in chosen if modes.intersection(ACTIONS[other].modes))
    taken = {_label(key) for other in rivals for key in chosen[other]}
    return [key for key in _split(ACTIONS[name].keys) if _label(key) not in taken]


def _sharing_keys_with(chosen: Mapping[str, list[str]]) -> set[str]:
    """The chosen actions, and all that Textual would unbind along with them.

    It clears a key that an action leaves or takes, whatever else that key does in other modes.
    """
    usual = {name: set(map(_label, _split(action.keys))) for name, action in ACTIONS.items()}
    names = set(chosen)
    while True:
        cleared = {_label(key) for keys in chosen.values() for key in keys}
        cleared.update(*(usual[name] for name in names))
        more = {name for name in ACTIONS if usual[name] & cleared} - names
        if not more:
            return names
        names |= more


def _is_key(key: str) -> bool:
    *modifiers, base = [key] if len(key) == 1 else key.split("+")
    is_known = len(base) == 1 or base in _NAMED_KEYS or bool(base and key_to_character(base))
    return is_known and set(modifiers) <= _MODIFIERS


def _label(key: str) -> str:
    character = key_to_character(key)
    return _LABELS.get(key) or (character if character and character.strip() else key)
