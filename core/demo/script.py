"""The shape of `history.toml`."""

from __future__ import annotations

import hashlib
import uuid

from msgspec import Struct


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """One of `run`, `read` and `edit`."""

    run: str = ""
    read: str = ""
    edit: str = ""
    exit: int = 0
    output: str = ""


class Turn(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    answer: str
    think: str = ""
    steps: list[Step] = []


class Chat(Struct, frozen=True, forbid_unknown_fields=True):
    repository: str
    hours_ago: float
    turn: list[Turn]
    title: str = ""
    branch: str = "main"
    model: str = "claude-sonnet-4.5"
    editor: bool = False
    workspaces: list[str] = []
    checkpoint: str = ""
    next_steps: str = ""
    deleted: bool = False

    @property
    def id(self) -> str:
        digest = hashlib.sha256(self.turn[0].ask.encode()).digest()
        return str(uuid.UUID(bytes=digest[:16], version=4))

    @property
    def folder(self) -> str:
        return f"/home/dev/src/{self.repository.replace('/', '-')}"
