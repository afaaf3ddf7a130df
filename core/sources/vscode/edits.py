"""Which call made each change to a file, and the diff of that call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...model.transcript import ToolCall
from ...text.diffs import NO_FILE, split_diff
from ..parsing.edits import diff_of_arguments
from .calls import Invocation
from .changes import CHANGE_KINDS, FileChange, changes_of

_TOOLS_FOR_ONE_FILE = ("copilot_replaceString", "copilot_insertEdit", "copilot_createFile")
_MAX_CALLS_SIDE_BY_SIDE = 100

_Step = dict[str, Any] | Invocation


def with_changes_credited(steps: list[_Step]) -> list[_Step]:
    """A response's steps, with each change moved into the editing call that made it.

    Calls that run side by side all come before their changes. Edit mode makes changes with no
    call at all, and those become calls of their own.
    """
    credited: list[_Step] = []
    editors: list[Invocation] = []
    for step in steps:
        if isinstance(step, Invocation):
            credited.append(step)
            if step.call.edits and not (step.has_error or step.was_refused):
                editors.append(step)
        elif step["kind"] not in CHANGE_KINDS:
            credited.append(step)
        else:
            for change in changes_of(step):
                maker = _maker(change, editors[-_MAX_CALLS_SIDE_BY_SIDE:])
                if maker is None:
                    maker = Invocation(ToolCall("edit", "", "", edits=True), {}, {})
                    credited.append(maker)
                    editors.append(maker)
                maker.changes.append(change)
    return credited


def described_edit(edit: Invocation) -> ToolCall:
    """An editing call with its files, which a part that VS Code hides does not name."""
    changed = [path for change in edit.changes for path in change.paths]
    files = tuple(dict.fromkeys(changed)) or _named_files(edit)
    if edit.call.files or not files:
        return replace(edit.call, files=files)
    doing, done = _verbs(edit.changes)
    names = (" to " if done == "Moved" else ", ").join(files)
    return replace(edit.call, doing=f"{doing} {names}", done=f"{done} {names}", files=files)


def edit_diff(edit: Invocation) -> str:
    """The diff that the arguments ask for. Without those, whatever the changes tell."""
    if edit.record and (asked := diff_of_arguments(edit.record.name, edit.record.arguments)):
        changed = [path for change in edit.changes for path in change.paths]
        # One of several replacements can fail alone. Deleting a file leaves no part at times.
        return "".join(
            file.text
            for file in split_diff(asked)
            if not changed or file.new_path == NO_FILE or _is_among(file.path, changed)
        )
    if edit.call.name == "copilot_createFile":
        return "".join(replace(change, old_path=NO_FILE).diff() for change in edit.changes)
    return "".join(change.diff() for change in edit.changes)


def _maker(change: FileChange, candidates: list[Invocation]) -> Invocation | None:
    path = change.paths[0]
    waiting = [each for each in candidates if not each.changes]
    # The latest round comes first, since a call that failed with no known error waits for ever.
    waiting.sort(key=lambda each: -each.record.round if each.record else 0)
    for each in waiting:
        if _is_among(path, _named_files(each)):
            return each
    for each in reversed(candidates):
        named = _named_files(each)
        has_this_file = any(path in made.paths for made in each.changes)
        if not each.part:  # It stands for changes that no call made.
            return each if has_this_file else None
        takes_any_file = not each.changes or each.call.name not in _TOOLS_FOR_ONE_FILE
        if has_this_file or _is_among(path, named) or (takes_any_file and not named):
            return each
    return None


def _named_files(edit: Invocation) -> tuple[str, ...]:
    described = edit.record.described if edit.record else None
    return (described.files if described else ()) or edit.call.files


def _is_among(path: str, paths: Sequence[str]) -> bool:
    """Compare paths that the model wrote with those of URIs, which may be spelled otherwise."""
    wanted = _comparable(path)
    return any(each.endswith(wanted) or wanted.endswith(each) for each in map(_comparable, paths))


def _comparable(path: str) -> str:
    return "/" + path.replace("\\", "/").removeprefix("./").lstrip("/").lower()


def _verbs(changes: list[FileChange]) -> tuple[str, str]:
    if len(changes) != 1 or changes[0].old_path == changes[0].new_path:
        return "Editing", "Edited"
    if changes[0].old_path == NO_FILE:
        return "Creating", "Created"
    return ("Deleting", "Deleted") if changes[0].new_path == NO_FILE else ("Moving", "Moved")
