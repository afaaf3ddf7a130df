"""Describes a tool call from its name and arguments, for agents that store no description."""

from __future__ import annotations

import re
import shlex
from typing import Any

from ...model.transcript import ToolCall
from .values import as_dict, as_list, as_text

_RUN = ("Running", "Ran")
_READ = ("Reading", "Read")
_EDIT = ("Editing", "Edited")
_CREATE = ("Creating", "Created")
_SEARCH = ("Searching for", "Searched for")
_FETCH = ("Fetching", "Fetched")
_DELEGATE = ("Delegating:", "Delegated:")
_VERBS = {
    name: verbs
    for verbs, names in {
        _RUN: "bash powershell shell local_shell run_in_terminal exec_command shell_command"
        " run_shell_command",
        _READ: "view read read_file",
        _EDIT: "edit str_replace apply_patch replace_string_in_file insert_edit_into_file"
        " replace multiedit notebookedit patch insert multi_replace_string_in_file"
        " edit_notebook_file",
        _CREATE: "create create_file write write_file",
        _SEARCH: "grep rg glob web_search grep_search file_search websearch"
        " search_file_content google_web_search",
        _FETCH: "web_fetch webfetch",
        _DELEGATE: "task runsubagent agent spawn_agent invoke_agent",
    }.items()
    for name in names.split()
}
_EDITORS = ("str_replace_editor", "str_replace_based_edit_tool")
"""Tools whose `command` argument says whether they view, create or edit."""
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


def describe_call(name: str, arguments: Any) -> ToolCall:
    fields = as_dict(arguments)
    verbs = _VERBS.get(as_text(fields.get("command")) if name in _EDITORS else name.lower())
    if verbs is _RUN and (command := _command(fields.get("command") or fields.get("cmd"))):
        return shell_call(name, command)
    if verbs is None:
        return ToolCall(name, f"Using {name}", f"Used {name}")
    edits = verbs is _EDIT or verbs is _CREATE
    files: tuple[str, ...] = ()
    if edits or verbs is _READ:
        files = (path,) if (path := path_in(fields)) else _several_files(arguments)
    subject = ", ".join(files) or _first(fields, "pattern", "query", "url", "description")
    if not subject:
        return ToolCall(name, f"Using {name}", f"Used {name}")
    return ToolCall(
        name, f"{verbs[0]} {subject}", f"{verbs[1]} {subject}", files=files, edits=edits
    )


def shell_call(name: str, command: str) -> ToolCall:
    return ToolCall(name, f"Running {command}", f"Ran {command}", command=command)


def is_delegation(call: ToolCall) -> bool:
    return _VERBS.get(call.name.lower()) is _DELEGATE


def is_creation(call: ToolCall) -> bool:
    return _VERBS.get(call.name.lower()) is _CREATE


def path_in(fields: dict[str, Any]) -> str:
    """The one file that a call's arguments name, if they do."""
    return _first(fields, "path", "filePath", "file_path", "absolute_path", "notebook_path")


def patch_in(arguments: Any) -> str:
    """The `*** Begin Patch` text among a call's arguments, if there is one."""
    return as_text(arguments) or _first(as_dict(arguments), "input", "patch", "patchText")


def changes_in(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The arguments of each change, for a tool that makes several."""
    return list(map(as_dict, as_list(fields.get("edits") or fields.get("replacements"))))


def _command(value: Any) -> str:
    """From a line, or from arguments such as `bash -lc LINE`."""
    if isinstance(value, str):
        return value
    words = list(map(as_text, as_list(value)))
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _several_files(arguments: Any) -> tuple[str, ...]:
    paths = [path.strip() for path in _PATCHED_FILE.findall(patch_in(arguments))]
    paths += map(path_in, changes_in(as_dict(arguments)))
    return tuple(dict.fromkeys(filter(None, paths)))


def _first(fields: dict[str, Any], *names: str) -> str:
    for name in names:
        if (value := fields.get(name)) and isinstance(value, str):
            return value
    return ""
