"""Commands and how they ended. One that outlasts its call reports back in later events."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from ..parsing.dialogue import Dialogue
from ..parsing.values import as_dict, as_int
from .schema import Event

SHELL_FOLLOWERS = frozenset(
    f"{verb}_{shell}" for verb in ("read", "write", "stop") for shell in ("bash", "powershell")
)
"""The tools that return more of a running command's output."""

_LONGEST_REMARK = 2000
_SANDBOX_REMARK = re.compile(
    r"<(?:sandbox is active|this failure may be caused by|This command was retried outside)"
)
_EXITED = re.compile(r"<[^<>]{0,200}with exit code (-?\d{1,10})>")
_RUNNING = re.compile(r"<(?:detached )?command [^<>]{0,200}?(?:still running|background|started)")
_DETACHED_FAILURE = re.compile(r"<detached command with [^<>]{0,200} failed>")
_SHELL_ID = re.compile(r"(?:shellId|sessionId|\bid): ([^\s>]+?)\.?(?:[\s>]|$)")


class _ShellResult(Struct, gc=False):
    """A shell tool's result, parted into what the command printed and what Copilot added."""

    printed: str
    exit_code: int | None
    remark: str = ""


@dataclass(slots=True)
class _RunningCommand:
    call_id: str
    printed: str
    exit_code: int | None = None


class Shells:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._running: dict[str, _RunningCommand] = {}

    def forget(self) -> None:
        """A new process numbers its shells afresh."""
        self._running.clear()

    def command_returned(self, call_id: str, arguments: Any, output: str, event: Event) -> None:
        report, fields = _report(output, event), as_dict(arguments)
        is_running = report.exit_code is None and _goes_on(fields, report)
        shell_id = _shell_id(fields, report) if is_running or self._running else ""
        if is_running:
            self._running[shell_id] = _RunningCommand(call_id, report.printed)
            self._dialogue.report_progress(call_id, report.printed)
        else:
            self._running.pop(shell_id, None)
            self._dialogue.finish_call(call_id, report.printed, report.exit_code)

    def command_failed(self, call_id: str, output: str, event: Event) -> None:
        """End a call that Copilot itself reports as failed, with any exit code that it names."""
        report = _report(output, event)
        printed = output if report.exit_code is None else report.printed
        self._dialogue.finish_call(call_id, printed, report.exit_code, failed=True)

    def follower_returned(self, call_id: str, arguments: Any, output: str, event: Event) -> None:
        """The exit code belongs to the command, and not to the call that fetched it."""
        report = _report(output, event)
        self._dialogue.finish_call(call_id, report.printed)
        shell_id = _shell_id(as_dict(arguments), report)
        command = self._running.get(shell_id)
        if command is None:
            return
        # Older releases repeat all that was printed, and newer ones give only what is new.
        command.printed += report.printed.removeprefix(command.printed)
        exit_code = command.exit_code if report.exit_code is None else report.exit_code
        failed = bool(_DETACHED_FAILURE.match(report.remark))
        if exit_code is None and not failed:
            self._dialogue.report_progress(command.call_id, command.printed)
        else:
            self._dialogue.finish_call(command.call_id, command.printed, exit_code, failed)
            del self._running[shell_id]

    def notified(self, event: Event) -> None:
        """Copilot noticed that a command ended. Its last output may still follow."""
        kind = as_dict(event.data.kind)
        command = self._running.get(str(kind.get("shellId")))
        if command and (exit_code := as_int(kind.get("exitCode"))) is not None:
            command.exit_code = exit_code
            self._dialogue.finish_call(command.call_id, command.printed, exit_code)


def _report(output: str, event: Event) -> _ShellResult:
    execution = event.data.shell_execution
    exit_code = as_int(as_dict(execution).get("exitCode")) if execution else None
    end = len(output.rstrip())
    while output.endswith(">", 0, end):
        start = output.rfind("<", max(0, end - _LONGEST_REMARK), end)
        remark = output[start:end] if start >= 0 else ""
        if exited := _EXITED.match(remark):
            exit_code = int(exited[1]) if exit_code is None else exit_code
        elif _SANDBOX_REMARK.match(remark):
            end = len(output[:start].rstrip())
            continue
        elif not remark.startswith(("<command ", "<detached command ")):
            break
        return _ShellResult(output[:start] + output[end:].lstrip(), exit_code, remark)
    return _ShellResult(output, exit_code)


def _goes_on(arguments: dict[str, Any], report: _ShellResult) -> bool:
    if report.remark and _RUNNING.match(report.remark):
        return True
    return arguments.get("mode") == "async" or arguments.get("async") is True


def _shell_id(arguments: dict[str, Any], report: _ShellResult) -> str:
    if named := _SHELL_ID.search(report.remark):
        return named[1]
    return str(arguments.get("shellId", arguments.get("sessionId", "")))
