"""The diff of a call that changed files, from its arguments or from what its program recorded.

Arguments rarely say where in the file a change is. Such hunks are numbered as if the replaced
text began the file.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ...text.diffs import NO_FILE, FileDiff, Hunk, hunks_between, lines_of, split_diff
from .tool_calls import changes_in, describe_call, is_creation, patch_in, path_in
from .values import as_dict, as_int

_PATCHED_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_MOVE = "*** Move to: "
_OLD_TEXT = ("old_str", "old_string", "oldString", "oldText", "old_text")
_NEW_TEXT = (
    *("new_str", "new_string", "newString", "newText", "new_text"),
    *("insert_text", "code", "newCode", "new_source"),
)
_WHOLE_TEXT = ("file_text", "content", "contents")


def diff_of_arguments(name: str, arguments: Any) -> str:
    """The diff that any agent's edit, write or patch tool was asked for. Empty for other tools."""
    call = describe_call(name, arguments)
    if not call.edits:
        return ""
    fields = as_dict(arguments)
    if patch := patch_in(arguments):
        return diff_of_patch(patch)
    path = path_in(fields)
    whole = _first_text(fields, _WHOLE_TEXT + _NEW_TEXT if is_creation(call) else _WHOLE_TEXT)
    if whole is not None:
        return FileDiff(NO_FILE, path, hunks_between("", whole)).text
    hunks: dict[str, list[Hunk]] = {}
    for change in changes_in(fields) or [fields]:
        hunks.setdefault(path_in(change) or path, []).extend(_hunks_of_change(change))
    return "".join(FileDiff(path, path, each).text for path, each in hunks.items() if path)


def diff_of_patch(patch: str) -> str:
    """The diff of a patch in the `*** Begin Patch` form, which omits a deleted file's text."""
    files: list[FileDiff] = []
    for line in lines_of(patch.rstrip()):
        if header := _PATCHED_FILE.match(line):
            action, path = header[1], header[2].strip()
            old_path = NO_FILE if action == "Add" else path
            new_path = NO_FILE if action == "Delete" else path
            files.append(FileDiff(old_path, new_path, [Hunk(1, 1, [])]))
        elif line.startswith("*** End Patch"):
            break
        elif not files:
            continue
        elif line.startswith(_MOVE):
            files[-1] = FileDiff(files[-1].old_path, line[len(_MOVE) :].strip(), files[-1].hunks)
        elif line.startswith("@@"):
            files[-1].hunks.append(_hunk_after(files[-1].hunks[-1]))
        elif line.startswith(("+", "-")):
            files[-1].hunks[-1].lines.append(line)
        elif not line.startswith("*** ") and NO_FILE not in (
            files[-1].old_path,
            files[-1].new_path,
        ):
            files[-1].hunks[-1].lines.append(" " + line.removeprefix(" "))
    return "".join(file.text for file in files)


def diff_of_recorded(recorded: str, paths: Sequence[str]) -> str:
    """A program's own unified diff in Hangar's form, naming its files as `paths` does.

    The diff of a single file may be bare hunks, without a header.
    """
    return "".join(file.text for file in recorded_files(recorded, paths))


def recorded_files(recorded: str, paths: Sequence[str]) -> list[FileDiff]:
    """Each file's part of a program's own unified diff, named as in `paths`."""
    if len(paths) == 1 and recorded.lstrip().startswith("@@"):
        recorded = f"--- {paths[0]}\n+++ {paths[0]}\n{recorded}"
    files = split_diff(recorded)
    only_path = paths[0] if len(paths) == len(files) == 1 else None
    return [
        FileDiff(
            _known_path(file.old_path, paths, only_path),
            _known_path(file.new_path, paths, only_path),
            file.hunks,
        )
        for file in files
    ]


def _known_path(header: str, paths: Sequence[str], only_path: str | None) -> str:
    """The path that a header means. It may have git's `a/` before it, and a label after a tab."""
    written = header.partition("\t")[0].strip('"').replace("\\", "/")
    bare = written[2:] if written.startswith(("a/", "b/")) else written
    if bare.lstrip("/") == NO_FILE.lstrip("/"):
        return NO_FILE
    if only_path:
        return only_path
    rooted = {"/" + path.replace("\\", "/").lstrip("/"): path for path in paths}
    ending = "/" + bare.lstrip("/")
    if path := rooted.get("/" + written.lstrip("/")) or rooted.get(ending):
        return path
    alike = (path for key, path in rooted.items() if key.endswith(ending) or ending.endswith(key))
    return next(alike, bare)


def _hunks_of_change(change: dict[str, Any]) -> list[Hunk]:
    old, new = _first_text(change, _OLD_TEXT), _first_text(change, _NEW_TEXT)
    lines_before = max(as_int(change.get("insert_line")) or 0, 0)
    return [
        Hunk(hunk.old_start + lines_before, hunk.new_start + lines_before, hunk.lines)
        for hunk in hunks_between(old or "", new or "")
    ]


def _hunk_after(previous: Hunk) -> Hunk:
    old_length = sum(1 for line in previous.lines if line[0] != "+")
    new_length = sum(1 for line in previous.lines if line[0] != "-")
    return Hunk(previous.old_start + old_length, previous.new_start + new_length, [])


def _first_text(fields: dict[str, Any], names: Sequence[str]) -> str | None:
    """The first of these fields that is text, even if it is empty."""
    return next((fields[name] for name in names if isinstance(fields.get(name), str)), None)
