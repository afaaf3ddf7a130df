"""What an export says of a session: its text, without all that the user wants left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.reader import SessionReader
from ..config import DEFAULT_FORMATS, Format
from ..model.detail import FULL, Detail
from ..model.session import Session
from ..model.transcript import Thinking, Transcript, rewrite_text
from ..text.cleaning import last_segment
from ..text.redaction import redact_noting
from ..views.json import Json, session_json
from ..views.relative_paths import RelativePaths, paths_used

_NO_OUTPUT = Detail(lambda call: "", diffs=False)
_WORD = re.compile(r"""[^\s"'`(@]+""")
_TEXT_FIELDS = ("name", "topic", "first_prompt", "checkpoint", "next_steps", "repository")


class ExportTarget(Struct, frozen=True):
    folder: Path
    formats: Sequence[Format] = DEFAULT_FORMATS
    redacted: bool = True
    full: bool = False
    """Whether to add the tools' output and diffs."""
    thinking: bool = True
    relative_paths: bool = False

    @property
    def omissions(self) -> list[str]:
        """The flags by which it leaves out what an export has by default."""
        flags = {"--no-thinking": not self.thinking, "--relative-paths": self.relative_paths}
        return [flag for flag, is_given in flags.items() if is_given]


class ExportContent(Struct, frozen=True):
    session: Session
    transcript: Transcript
    secrets: int
    """How many different secrets were redacted."""


class ContentReader:
    def __init__(self, reader: SessionReader, target: ExportTarget, homes: Sequence[str]) -> None:
        self._reader, self._target, self._homes = reader, target, homes

    def read(self, listed: Session) -> ExportContent:
        target, secrets = self._target, set[str]()
        session, transcript = self._reader.read(listed, False, FULL if target.full else _NO_OUTPUT)
        transcript = replace(transcript, checkpoints=())  # Their secrets must not be counted.
        if not target.thinking:
            transcript = _without_thinking(transcript)
        if target.redacted:
            session = listed
            transcript = rewrite_text(transcript, lambda text: redact_noting(text, secrets))
        if target.relative_paths:
            relative = RelativePaths(listed, self._homes, paths_used(transcript))
            transcript = rewrite_text(transcript, relative)
        return ExportContent(self.shown(session), transcript, len(secrets))

    def shown(self, session: Session) -> Session:
        """A session's facts, without those that are the user's own affair or only passing."""
        session = replace(session, note="", pinned=False, archived=False, activity=None, asks="")
        session = replace(session, agents_marks=())
        if not self._target.relative_paths:
            return session
        texts = {name: text for name in _TEXT_FIELDS if (text := getattr(session, name))}
        relative = RelativePaths(session, self._homes, _WORD.findall(" ".join(texts.values())))
        texts = {name: relative(text) for name, text in texts.items()}
        # The formats give only the last name of a project's folder.
        folder = session.folder if relative.has_project else session.folder and "~"
        return replace(session, folder=folder, **texts)

    def as_json(self, content: ExportContent) -> Json:
        fields = session_json(content.session, content.transcript, self._target.full)
        if self._target.relative_paths and fields["folder"]:
            fields["folder"] = last_segment(fields["folder"])
        return fields | {"workspace": fields["folder"]}


def _without_thinking(transcript: Transcript) -> Transcript:
    messages = (
        replace(each, parts=tuple(part for part in each.parts if not isinstance(part, Thinking)))
        for each in transcript.messages
    )
    return replace(transcript, messages=tuple(messages))
