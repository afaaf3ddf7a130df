"""One tool call of a VS Code response: what it was, how it ended and what it returned."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ...model.transcript import ToolCall
from ..parsing.tool_calls import shell_call
from ..parsing.values import as_dict, as_int, as_list, as_text
from .changes import FileChange
from .markdown import markdown_text, with_paths
from .results import RecordedCall

_EDITING_TOOL = re.compile(r"replace|edit|create_?file|patch", re.IGNORECASE)
_EXIT_NOTE = re.compile(r"^Command exited with code (\d{1,5})\s*\Z", re.MULTILINE)
_EXIT_NOTE_LENGTH = 60
_BLANK_CELLS = re.compile(r"\x1b\[(\d{1,3})C")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;:?]{0,64}[A-Za-z]")
_DENIED, _SKIPPED = 0, 5
_NAMES_FOR_THE_MODEL = {
    "copilot_insertEdit": "insert_edit_into_file",
    "copilot_replaceString": "replace_string_in_file",
    "copilot_multiReplaceString": "multi_replace_string_in_file",
    "copilot_editNotebook": "edit_notebook_file",
    "copilot_findFiles": "file_search",
    "copilot_findTextInFiles": "grep_search",
    "copilot_listDirectory": "list_dir",
    "copilot_searchCodebase": "semantic_search",
}
"""By `toolId`, where the two differ by more than their spelling."""


@dataclass(slots=True, eq=False)
class Invocation:
    """All that a turn holds about one call. It may lack a part, a record, or both."""

    call: ToolCall
    part: dict[str, Any]
    specific: dict[str, Any]
    """The part's `toolSpecificData`."""
    record: RecordedCall | None = None
    changes: list[FileChange] = field(default_factory=list)

    @property
    def was_refused(self) -> bool:
        # `isComplete` is always true, and the message says "Ran" even of a call that was skipped.
        confirmed = self.part.get("isConfirmed")
        if isinstance(confirmed, dict):
            return confirmed.get("type") in (_DENIED, _SKIPPED)
        return confirmed is False

    @property
    def has_error(self) -> bool:
        if self.record and self.record.succeeded is False:
            return True
        details = self.part.get("resultDetails")
        return isinstance(details, dict) and bool(details.get("isError"))

    @property
    def exit_code(self) -> int | None:
        if not self.call.command:
            return None
        code = as_int(as_dict(self.specific.get("terminalCommandState")).get("exitCode"))
        if code is None and self.record:
            note = _EXIT_NOTE.search(self.record.output[-_EXIT_NOTE_LENGTH:])
            return int(note[1]) if note else None
        return code

    @property
    def output(self) -> str:
        recorded = self.record.output if self.record else ""
        if isinstance(terminal := self.specific.get("terminalCommandOutput"), dict):
            printed = _screen_text(as_text(terminal.get("text")))
            if terminal.get("truncated"):
                return max(printed, recorded, key=len)
            return printed or recorded
        if details := self.part.get("resultDetails"):
            items = map(as_dict, as_list(as_dict(details).get("output")))
            if returned := [as_text(item.get("value")) for item in items if _is_text(item)]:
                return "\n".join(returned)
        return recorded or as_text(self.specific.get("output"))


def invocation_of(part: dict[str, Any]) -> Invocation:
    name = as_text(part.get("toolId")) or "tool"
    specific = as_dict(part.get("toolSpecificData"))
    kind = specific.get("kind")
    if kind == "terminal" and (command := _command(specific)):
        return Invocation(shell_call(name, command), part, specific)
    doing, files = with_paths(markdown_text(part.get("invocationMessage")) or f"Using {name}")
    done = doing
    if past := markdown_text(part.get("pastTenseMessage")):
        done, later_files = with_paths(past)
        files += later_files
    call = ToolCall(
        name,
        doing,
        done,
        files=tuple(dict.fromkeys(files)),
        edits=not name.startswith("mcp_") and bool(_EDITING_TOOL.search(name)),
        answer=as_text(specific.get("result")) if kind == "subagent" else "",
    )
    return Invocation(call, part, specific)


def attach_records(invocations: list[Invocation], records: list[RecordedCall]) -> list[Invocation]:
    """Give each invocation its record. Returns the calls that failed before they got a part."""
    by_id: dict[str, list[RecordedCall]] = defaultdict(list)
    for record in records:
        by_id[record.id].append(record)
    # Older releases gave a part an id of its own. Those are paired by tool, in order.
    unpaired: dict[str, list[Invocation]] = defaultdict(list)
    for each in invocations:
        if each.part.get("subAgentInvocationId") or each.part.get("fromSubAgent"):
            continue  # A sub-agent's calls are not recorded.
        if same_id := by_id.get(as_text(each.part.get("toolCallId"))):
            each.record = same_id.pop(0)
        else:
            name = _NAMES_FOR_THE_MODEL.get(each.call.name, each.call.name)
            unpaired[_plain_name(name)].append(each)
    spare: dict[str, list[RecordedCall]] = defaultdict(list)
    for record in sorted((r for left in by_id.values() for r in left), key=lambda r: r.round):
        spare[_plain_name(record.name)].append(record)
    partless = [each for name in spare for each in _pair_in_order(unpaired[name], spare[name])]
    partless.sort(key=lambda record: record.round)
    return [Invocation(each.described, {}, {}, each) for each in partless if each.described]


def _pair_in_order(
    invocations: list[Invocation], records: list[RecordedCall]
) -> list[RecordedCall]:
    """Pair one tool's parts and records, if their numbers agree. Returns the failures left over."""
    failures = []
    if len(records) != len(invocations):
        failures = [record for record in records if record.succeeded is False]
        records = [record for record in records if record.succeeded is not False]
    if len(records) != len(invocations):
        return [] if invocations else failures
    for invocation, record in zip(invocations, records, strict=True):
        invocation.record = record
    return failures


def _plain_name(name: str) -> str:
    return name.removeprefix("copilot_").replace("_", "").lower()


def _screen_text(saved: str) -> str:
    """The text of a saved terminal screen, which moves the cursor over blank cells."""
    if "\x1b" in saved:
        saved = _BLANK_CELLS.sub(lambda move: " " * int(move[1]), saved)
        saved = _TERMINAL_CODE.sub("", saved)
    return saved.replace("\r\n", "\n")


def _is_text(item: dict[str, Any]) -> bool:
    """Whether an item of a tool's output is text. An image is there too, in base64."""
    return bool(item.get("isText", "mimeType" not in item))


def _command(specific: dict[str, Any]) -> str:
    """The command that was run, without any wrapper that a sandbox put around it."""
    line = as_dict(specific.get("commandLine"))
    if line.get("isSandboxWrapped"):
        command = line.get("forDisplay") or line.get("userEdited")
    else:
        command = line.get("userEdited") or line.get("forDisplay") or line.get("toolEdited")
    return as_text(command or line.get("original") or specific.get("command")).strip()
