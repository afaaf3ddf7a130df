"""A session of OpenCode 1 or 2 as a transcript."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import groupby
from urllib.parse import unquote

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript, Usage
from ..parsing.dialogue import Dialogue
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time, joined_text
from .storage import Json, Storage, StoredMessage
from .tools import Tools

_NO_TITLE = re.compile(r"New session - \d{4}-")
# `opencode run "two words"` stores the quotes too.
_SHELL_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)
_USERS_COMMAND = "The following tool was executed by the user"
# Settings, text for the model, and the user's own shell commands. A damaged row has no type.
_IGNORED_MESSAGES = ("agent-switched", "model-switched", "shell", "skill", "system", "")
_IGNORED_PARTS = (
    "agent",
    "compaction",
    "patch",
    "retry",
    "snapshot",
    "step-finish",
    "step-start",
    "",
)
_READ_PARTS = ("file", "reasoning", "subtask", "text", "tool")


def read_session(
    storage: Storage, session_id: str, detail: Detail, is_subagent: bool = False
) -> Transcript:
    return _Replay(storage, detail, is_subagent).read(session_id)


class _Replay:
    def __init__(self, storage: Storage, detail: Detail, is_subagent: bool) -> None:
        self._storage, self._is_subagent = storage, is_subagent
        self._dialogue = Dialogue(detail)
        self._tools = Tools(self._dialogue)
        self._is_own = True
        self._is_users_command = False
        self._model = ""
        self._folders: list[str] = []
        self._checkpoints: list[Checkpoint] = []
        self._subagents: set[str] = set()

    def read(self, session_id: str) -> Transcript:
        header, is_undone = self._storage.header(session_id), False
        for message in self._storage.messages(session_id):
            at = as_time(as_dict(message.fields.get("time")).get("created"))
            # The messages that a fork copied keep their times.
            self._is_own = at is None or at >= header.created_at
            is_undone = is_undone or message.id == header.undone_from
            if not is_undone:
                self._add(message, at)
            if self._is_own:
                self._spend(message.fields, at)
        visited = filter(None, [*self._folders, header.folder])
        folders = [folder for folder, _ in groupby(visited)]
        transcript = self._dialogue.transcript(
            folder=folders[0] if folders else None,
            later_folders=tuple(folders[1:]),
            model=self._model or None,
            checkpoints=tuple(self._checkpoints),
            plan=self._tools.plan,
            todos=self._tools.todos,
            origin=header.forked_from or None,
            is_subagent=bool(header.parent_id),
            problems=self._storage.damage.problems(),
        )
        title = None if _NO_TITLE.match(header.title) else real_title([header.title], transcript)
        return replace(transcript, title=title)

    def _add(self, message: StoredMessage, at: float | None) -> None:
        fields = message.fields
        for part in message.parts:
            if (kind := as_text(part.get("type"))) not in _READ_PARTS + _IGNORED_PARTS:
                self._dialogue.skip_unknown(f"part/{kind}")
        if message.type == "user":
            self._add_prompt(message, at)
        elif message.type == "assistant" and fields.get("summary") is True:
            self._add_checkpoint(joined_text(_parts_of_type("text", message)))
        elif message.type == "assistant":
            self._model = _model_of(fields) or self._model
            if not self._is_users_command:
                self._add_reply(message, at)
        elif message.type == "compaction":
            if fields.get("status") in (None, "completed"):
                self._add_checkpoint(as_text(fields.get("summary")))
        elif message.type == "synthetic":
            self._tools.notify(fields)
        elif message.type == "idle":
            if fields.get("outcome") == "interrupted":
                self._dialogue.end("cancelled")
            self._add_error(fields)
        elif message.type == "location-switched":
            if self._is_own:
                self._folders += map(_folder_of, (as_dict(fields.get("previous")), fields))
        elif message.type not in _IGNORED_MESSAGES:
            self._dialogue.skip_unknown(message.type)

    def _add_prompt(self, message: StoredMessage, at: float | None) -> None:
        parts = _parts_of_type("text", message)
        self._is_users_command = any(part.get("text") == _USERS_COMMAND for part in parts)
        typed = [part for part in parts if not part.get("synthetic")]
        commands = [_subtask_command(part) for part in _parts_of_type("subtask", message)]
        text = joined_text([message.fields.get("text"), *typed, *commands]).strip()
        if " " in text and (quoted := _SHELL_QUOTED.fullmatch(text)):
            text = quoted[1].replace('\\"', '"')
        files = [
            *map(as_dict, as_list(message.fields.get("files"))),
            *_parts_of_type("file", message),
        ]
        # After a compaction, OpenCode 1 sends the files again with text of its own.
        if text or (files and not parts):
            self._dialogue.prompt(text, at, list(map(_attachment, files)))

    def _add_reply(self, message: StoredMessage, at: float | None) -> None:
        for part in message.parts:
            kind = as_text(part.get("type"))
            if kind == "text":
                if not part.get("synthetic"):
                    self._dialogue.answer(as_text(part.get("text")), at)
            elif kind == "reasoning":
                self._dialogue.think(as_text(part.get("text")))
            elif kind == "tool":
                self._add_subagent(*self._tools.add(part))
        self._add_error(message.fields)

    def _add_error(self, fields: Json) -> None:
        error = as_dict(fields.get("error"))
        if error.get("name") == "MessageAbortedError" or error.get("type") == "aborted":
            self._dialogue.end("cancelled")
        elif error:
            cause = error.get("message") or as_dict(error.get("data")).get("message")
            self._dialogue.end("failed", as_text(cause))

    def _add_checkpoint(self, summary: str) -> None:
        if summary.strip():
            self._checkpoints.append(Checkpoint(summary=summary.strip()))

    def _add_subagent(self, call_id: str, session_id: str) -> None:
        if (
            self._is_subagent
            or session_id in self._subagents
            or not re.fullmatch(r"\w+", session_id)
        ):
            return
        self._subagents.add(session_id)
        with suppress(OSError):  # The parent reads well enough without it.
            agent = read_session(self._storage, session_id, self._dialogue.detail, is_subagent=True)
            self._dialogue.add_subagent(call_id, agent)
            for usage in agent.usage if self._is_own else ():
                self._dialogue.spend(usage)

    def _spend(self, fields: Json, at: float | None) -> None:
        tokens = as_dict(fields.get("tokens"))
        read = _total(tokens, "input") + _total(as_dict(tokens.get("cache")), "read", "write")
        written = _total(tokens, "output", "reasoning")
        if read or written:  # OpenCode writes zeros until, or unless, the provider reports usage.
            self._dialogue.spend(Usage(read, written, model=_model_of(fields) or None, at=at))


def _parts_of_type(kind: str, message: StoredMessage) -> list[Json]:
    return [part for part in message.parts if part.get("type") == kind]


def _model_of(fields: Json) -> str:
    return as_text(fields.get("modelID") or as_dict(fields.get("model")).get("id"))


def _folder_of(fields: Json) -> str:
    return as_text(as_dict(fields.get("location")).get("directory"))


def _subtask_command(part: Json) -> str:
    """A slash command that OpenCode 1 hands straight to a sub-agent."""
    command = as_text(part.get("command"))
    return f"/{command.removeprefix('/')}" if command else as_text(part.get("prompt"))


def _attachment(file: Json) -> str:
    """A file's path, or else the name of what was pasted."""
    uri = as_text(file.get("url") or as_dict(file.get("source")).get("uri") or file.get("uri"))
    if uri.startswith("file://"):
        path = unquote(uri.removeprefix("file://").partition("?")[0])
        return path[1:] if re.match(r"/[A-Za-z]:", path) else path
    return as_text(file.get("filename") or file.get("name") or file.get("mime")) or "file"


def _total(counts: Json, *names: str) -> int:
    return sum(as_int(counts.get(name)) or 0 for name in names)
