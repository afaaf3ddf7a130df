"""What a session changed, file by file."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..model.detail import Detail
from ..model.session import Session
from ..model.transcript import ToolCall, Transcript
from ..sources.parsing.git_refs import commit_subjects
from ..system.paths import comparable, located
from ..text.diffs import NO_FILE, FileDiff, split_diff
from .turns import with_turns

DIFFS = Detail(lambda call: "", diffs=True)
"""All that is needed to list a session's changes: its diffs, and no output."""


class Edit(Struct, frozen=True):
    """One call's change to one file."""

    turn: int
    """The number of the prompt that led to it, from 1."""
    diff: FileDiff
    """With its paths named from the session's folder. It has no hunks if none were recorded."""


class FileChange(Struct, frozen=True):
    path: str
    """Named from the session's folder, if it lies inside that."""
    location: str
    """The whole path, in its comparable spelling."""
    edits: list[Edit]
    """In the order in which they were made."""

    @property
    def added(self) -> int:
        return sum(edit.diff.added for edit in self.edits)

    @property
    def removed(self) -> int:
        return sum(edit.diff.removed for edit in self.edits)

    @property
    def diffs(self) -> list[str]:
        """The unified diff of each edit that has one."""
        return [text for edit in self.edits if (text := edit.diff.text)]


def changes_of(session: Session, transcript: Transcript) -> list[FileChange]:
    """The files that a session changed, in the order in which it first changed each.

    Only a transcript that was read with `DIFFS` or `FULL` has diffs and counts of lines.
    """
    changes: dict[str, FileChange] = {}
    for turn, call in _edits(transcript):
        for diff in file_diffs(call, session.folder):
            location = located(diff.path, session.folder)
            change = changes.setdefault(location, FileChange(diff.path, location, []))
            change.edits.append(Edit(turn, diff))
    return list(changes.values())


def subjects_of_commits(transcript: Transcript) -> dict[str, str]:
    """By short hash. Only a transcript that was read with `FULL` has them."""
    calls = (call for message in transcript.messages for call in message.all_tool_calls())
    return {commit: text for call in calls for commit, text in commit_subjects(call).items()}


def file_diffs(call: ToolCall, folder: str | None) -> list[FileDiff]:
    """A diff for each file of an edit, named from the folder. An unrecorded one has no hunks."""
    diffs = split_diff(call.diff)
    known = {located(path, folder) for each in diffs for path in (each.old_path, each.new_path)}
    diffs += [FileDiff(path, path, []) for path in call.files if located(path, folder) not in known]
    return [
        FileDiff(from_folder(each.old_path, folder), from_folder(each.new_path, folder), each.hunks)
        for each in diffs
    ]


def changes_under(changes: Iterable[FileChange], path: str, folder: str | None) -> list[FileChange]:
    """The changes to a file, or inside a folder. If none, those to files whose paths end so."""
    changes = list(changes)
    whole = located(path, folder)
    inside = [each for each in changes if f"{each.location}/".startswith(f"{whole.rstrip('/')}/")]
    ending = "/" + comparable(path).casefold()
    return inside or [each for each in changes if f"/{each.location}".casefold().endswith(ending)]


def from_folder(path: str, folder: str | None) -> str:
    """A path as named from the folder, with `/` and its own case. One outside is unchanged."""
    if not folder or path == NO_FILE:
        return path
    whole, start = located(path, folder), comparable(folder).rstrip("/") + "/"
    if not whole.startswith(start):
        return path
    depth = whole.removeprefix(start).count("/") + 1
    spelled = posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/"))
    return "/".join(spelled.split("/")[-depth:])


def _edits(transcript: Transcript) -> Iterator[tuple[int, ToolCall]]:
    for turn, message in with_turns(transcript):
        yield from ((turn, call) for call in message.all_tool_calls() if call.did_edit)
