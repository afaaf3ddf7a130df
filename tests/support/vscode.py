"""Parts and results in the shapes that VS Code writes, and ways to read a chat whole."""

import json
from pathlib import Path

from copilot_hangar.core.catalog.best_copy import read_best
from copilot_hangar.core.model.detail import FULL
from copilot_hangar.core.sources.base import Root, RootScan
from copilot_hangar.core.sources.registry import SOURCES
from copilot_hangar.core.system.sqlite import Databases


def read(id_prefix, detail=FULL):
    root_scan = scanned(Path.home())
    copies = [copy for copy in root_scan.copies if copy.id.startswith(id_prefix)]
    with Databases() as databases:
        return read_best(copies, databases, detail).transcript


def scanned(home):
    root_scan = RootScan(Root("vscode", str(home / ".config/Code/User")))
    SOURCES["vscode"].scan(root_scan)
    return root_scan


def calls_of(transcript):
    return [call for message in transcript.messages for call in message.tool_calls]


def uri(path):
    return {"scheme": "file", "path": path}


def tool(name, call_id, **fields):
    ids = {"toolId": name, "toolCallId": call_id}
    return {"kind": "toolInvocationSerialized", "isConfirmed": {"type": 1}, **ids, **fields}


def terminal(call_id, command, **fields):
    specific = {"kind": "terminal", "commandLine": {"original": command}, **fields}
    return tool("run_in_terminal", call_id, toolSpecificData=specific)


def group(path, text="x", line=1, column=1):
    span = {"startLineNumber": line, "endLineNumber": line, "startColumn": column}
    edit = {"text": text, "range": {**span, "endColumn": column}}
    return {"kind": "textEditGroup", "uri": uri(path), "edits": [[edit], []]}


def called(name, call_id, arguments, output):
    return {"name": name, "id": f"{call_id}__vscode-1", "arguments": json.dumps(arguments)}, output


def result(*rounds):
    """A request's result. Each round is a list of what `called` returns."""
    asked = [{"toolCalls": [call for call, _ in each]} for each in rounds]
    outputs = {call["id"]: {"content": [{"value": out}]} for each in rounds for call, out in each}
    return {"metadata": {"toolCallRounds": asked, "toolCallResults": outputs}}
