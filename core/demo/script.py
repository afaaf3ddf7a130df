"""The demo's chats, as `history.toml` and `long_chat.toml` tell them."""

from __future__ import annotations

import hashlib
import tomllib
import uuid
from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from ..model.presence import Activity
from ..model.transcript import TodoStatus
from ..text.diffs import NO_FILE, FileDiff, Hunk
from ..text.times import DAY, HOUR, MINUTE

_TURN_SECONDS = 4 * MINUTE
_TURNS_A_DAY = 30


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """One call, which is one of `run`, `read`, `edit` and `question`."""

    say: str = ""
    """What the agent says before the call."""
    run: str = ""
    exit: int = 0
    output: str = ""
    read: str = ""
    edit: str = ""
    line: int = 0
    """Where the edit begins, or 0 if it creates the file."""
    diff: str = ""
    """The lines of the edit's one hunk."""
    question: str = ""
    reply: str = ""

    @property
    def old_text(self) -> str:
        return "".join(f"{line[1:]}\n" for line in self._hunk_lines() if line[0] != "+")

    @property
    def new_text(self) -> str:
        return "".join(f"{line[1:]}\n" for line in self._hunk_lines() if line[0] != "-")

    def unified_diff(self, path: str) -> str:
        hunk = Hunk(self.line, self.line, self._hunk_lines())
        return FileDiff(path if self.line else NO_FILE, path, [hunk]).text

    def _hunk_lines(self) -> list[str]:
        return [line or " " for line in self.diff.splitlines()]


class ScriptedTurn(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    answer: str = ""
    think: str = ""
    steps: list[Step] = field(default_factory=list, name="step")

    @property
    def input_tokens(self) -> int:
        return 9000 + 4100 * len(self.steps) + 7 * len(self.ask)

    @property
    def output_tokens(self) -> int:
        return len(self.answer) + sum(len(step.diff) for step in self.steps)

    @property
    def credits(self) -> float:
        return round((self.input_tokens + 5 * self.output_tokens) / 10_000, 2)


class ScriptedChat(Struct, frozen=True, forbid_unknown_fields=True):
    repository: str
    hours_ago: float
    turns: list[ScriptedTurn] = field(name="turn")
    title: str = ""
    branch: str = "main"
    model: str = "claude-sonnet-4.5"
    editor: bool = False
    workspaces: list[str] = []
    checkpoint: str = ""
    next_steps: str = ""
    plan: str = ""
    todos: dict[str, TodoStatus] = {}
    deleted: bool = False
    activity: Activity | None = None
    """Unless it is idle, the last turn stops at its last step, which must be a command."""

    @property
    def id(self) -> str:
        digest = hashlib.sha256(self.turns[0].ask.encode()).digest()
        return str(uuid.UUID(bytes=digest[:16], version=4))

    @property
    def folder(self) -> str:
        return f"/home/dev/src/{self.repository.replace('/', '-')}"

    def path_of(self, step: Step) -> str:
        return f"{self.folder}/{step.read or step.edit}"

    def timed_turns(self, now: float) -> list[tuple[float, ScriptedTurn]]:
        """Each turn with its time. A long chat is spread over several days."""
        timed = []
        for turns_since, turn in enumerate(reversed(self.turns)):
            days, turns = divmod(turns_since, _TURNS_A_DAY)
            timed.append((now - self.hours_ago * HOUR - days * DAY - turns * _TURN_SECONDS, turn))
        return timed[::-1]


def load_chats() -> list[ScriptedChat]:
    return [*msgspec.convert(_load("history.toml")["chat"], list[ScriptedChat]), _long_chat()]


def _long_chat() -> ScriptedChat:
    script = _load("long_chat.toml")
    groups, templates = script.pop("group"), script.pop("turn")
    turns = []
    for group in groups:
        commit = hashlib.sha256(group["name"].encode()).hexdigest()[:7]
        turns += _filled_in(templates, {**group, "commit": commit})
    todos: dict[str, TodoStatus] = {f"Port {group['name']}": "done" for group in groups}
    todos["Remove Flask"] = "in_progress"
    return replace(msgspec.convert({**script, "turn": turns}, ScriptedChat), todos=todos)


def _filled_in(template: Any, names: dict[str, str]) -> Any:
    if isinstance(template, list):
        return [_filled_in(each, names) for each in template]
    if isinstance(template, dict):
        return {key: _filled_in(each, names) for key, each in template.items()}
    return template.format_map(names) if isinstance(template, str) else template


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))
