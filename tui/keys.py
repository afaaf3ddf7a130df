"""Every action that has a key. The bindings, the help and the palette all come from here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.keys import KEY_TO_UNICODE_NAME, Keys, key_to_character


@dataclass(frozen=True)
class Action:
    name: str
    """Its name under `[keys]` in config.toml."""
    keys: str
    description: str


MOVES = (
    Action("down", "down,j", "Down"),
    Action("up", "up,k", "Up"),
    Action("top", "g,home", "To the top"),
    Action("bottom", "G,end", "To the bottom"),
    Action("page_down", "pagedown", "A page down"),
    Action("page_up", "pageup", "A page up"),
)
GROUPS = {
    "Find": (
        Action("filter", "/", "Filter the sessions"),
        Action("accept", "enter", "Keep the filter"),
        Action("next_match", "]", "Next match"),
        Action("previous_match", "[", "Previous match"),
        Action("sort", "s", "Change the order"),
        Action("here", ".", "This folder's sessions"),
        Action("next_pane", "tab,right", "Next pane"),
        Action("previous_pane", "shift+tab,left", "Previous pane"),
        Action("back", "escape", "Back out"),
    ),
    "Read": (
        Action("zoom", "z", "Zoom the preview"),
        Action("details", "t", "Show thinking and tools"),
        Action("first_prompts", "v", "Show first prompts"),
        Action("secrets", "V", "Show secrets"),
    ),
    "Resume": (
        Action("resume", "enter", "Resume here"),
        Action("copy", "c", "Copy /resume or a link"),
        Action("copy_command", "C", "Copy the shell command"),
        Action("reopen", "o", "Reopen in tabs"),
    ),
    "Export": (
        Action("export", "e", "Export"),
        Action("handoff", "H", "Copy a hand-off brief"),
        Action("copy_markdown", "M", "Copy as Markdown"),
    ),
    "Organise": (
        Action("assign", "a", "Assign to a workspace"),
        Action("unassign", "x", "Take out of this workspace"),
        Action("mark", "space", "Mark several"),
        Action("title", "T", "Give it your own title"),
        Action("note", "N", "Write a note on it"),
        Action("suggest", "S", "Suggest workspaces"),
        Action("rules", "R", "Edit this workspace's rules"),
        Action("new_workspace", "n", "New workspace"),
        Action("rename_workspace", "r", "Rename this workspace"),
        Action("delete_workspace", "d", "Delete this workspace"),
        Action("keep", "K", "Keep copies, or stop"),
        Action("private", "P", "Make private, or open"),
        Action("prune", "p", "Prune missing sessions"),
        Action("undo", "u", "Undo"),
    ),
    "Hangar": (
        Action("help", "?", "Help"),
        Action("palette", "ctrl+p", "Command palette"),
        Action("demo", "D", "Open the demo"),
        Action("quit", "q", "Quit"),
    ),
}
COMMANDS = tuple(action for group in GROUPS.values() for action in group)
ACTIONS = {action.name: action for action in (*MOVES, *COMMANDS)}

_NAMED_KEYS = {key.value for key in Keys} | set(KEY_TO_UNICODE_NAME)
_LABELS = {
    "slash": "/",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "enter": "⏎",
    "escape": "esc",
}


def bindings(actions: tuple[Action, ...]) -> list[BindingType]:
    # Priority handles a key before the next is dispatched, so fast typing keeps its order.
    return [
        Binding(action.keys, action.name, action.description, id=action.name, priority=True)
        for action in actions
    ]


def labels(name: str, overrides: Mapping[str, str]) -> list[str]:
    """An action's keys, as people write them."""
    keys = [key.strip() for key in overrides.get(name, ACTIONS[name].keys).split(",")]
    return [_label(key) for key in keys]


def bad_overrides(overrides: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The names under `[keys]` that cannot be used, each with the reason."""
    for name, keys in overrides.items():
        if name not in ACTIONS:
            yield name, f"there is no action `{name}`"
        elif not all(_is_key(key.strip()) for key in keys.split(",")):
            yield name, f"`{keys}`, for `{name}`, is not a key"


def _is_key(key: str) -> bool:
    *modifiers, base = [key] if len(key) == 1 else key.split("+")
    is_known = len(base) == 1 or base in _NAMED_KEYS or bool(base and key_to_character(base))
    return is_known and set(modifiers) <= {"ctrl", "shift", "alt", "meta", "super"}


def _label(key: str) -> str:
    character = key_to_character(key)
    return _LABELS.get(key) or (character if character and character.strip() else key)
