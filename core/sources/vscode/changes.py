"""The response parts that say a file was changed. They follow the call that did it, if any."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from ...text.diffs import NO_FILE, FileDiff, Hunk, lines_of
from ..parsing.values import as_dict, as_int, as_list, as_text
from .uris import path_of

CHANGE_KINDS = frozenset(("textEditGroup", "notebookEditGroup", "workspaceEdit", "externalEdit"))


class FileChange(Struct, frozen=True, gc=False):
    """One file that was created, edited, moved or deleted. A missing side is `NO_FILE`."""

    old_path: str
    new_path: str
    edits: list[Any] = []
    """Batches of `{text, range}`, which have the new text only."""

    @property
    def paths(self) -> list[str]:
        return [path for path in dict.fromkeys((self.old_path, self.new_path)) if path != NO_FILE]

    def diff(self) -> str:
        """The lines that were written. Edits inside a line are fragments, and are left out."""
        edits = [as_dict(edit) for batch in self.edits for edit in as_list(batch)]
        hunks: list[Hunk] = []
        for edit in edits:
            span, text = as_dict(edit.get("range")), as_text(edit.get("text"))
            line = as_int(span.get("startLineNumber")) or 1
            if span.get("startColumn") == 1 and (span.get("endColumn") == 1 or "\n" in text):
                hunks.append(Hunk(line, line, [f"+{each}" for each in lines_of(text)]))
            elif text.startswith("\n"):
                added = lines_of(text[1:])
                hunks.append(Hunk(line + 1, line + 1, [f"+{each}" for each in added]))
        return FileDiff(self.old_path, self.new_path, hunks).text


def changes_of(part: dict[str, Any]) -> list[FileChange]:
    kind = part["kind"]
    if kind == "workspaceEdit":
        edits = map(as_dict, as_list(part.get("edits")))
        sides = [(path_of(e.get("oldResource")), path_of(e.get("newResource"))) for e in edits]
        return [FileChange(old or NO_FILE, new or NO_FILE) for old, new in sides if old or new]
    path = path_of(part.get("uri"))
    if not path:
        return []
    if kind == "externalEdit":
        action = part.get("editKind")
        old_path = NO_FILE if action == "create" else path_of(part.get("originalUri")) or path
        return [FileChange(old_path, NO_FILE if action == "delete" else path)]
    batches = as_list(part.get("edits"))
    if batches and not any(batches):  # It was announced, and then nothing came of it.
        return []
    return [FileChange(path, path, batches if kind == "textEditGroup" else [])]
