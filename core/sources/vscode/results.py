"""A request's `result`, which has the arguments and output of most calls, and their errors.

It repeats the whole turn, with injected context, and is most of a log's bytes. So it is boiled
down as soon as it is parsed.
"""

from __future__ import annotations

from typing import Any

from msgspec import Raw, Struct

from ...model.detail import Detail
from ...model.transcript import ToolCall
from ..parsing.jsonl import parse_document
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_list, as_text

_ERROR = "ERROR while calling tool"
_CANCELLED = "The user cancelled the tool call."
_EDIT_ERRORS = (_ERROR, "String replacement failed", "Applying patch failed")
_EDIT_SUCCESSES = ("were successfully edited", "was applied successfully")
_EDITING_TOOLS = frozenset(
    "create_file replace_string_in_file multi_replace_string_in_file apply_patch"
    " insert_edit_into_file edit_notebook_file".split()
)
_TOOLS_WITH_TEXT = ("task_complete", "memory")
"""Their arguments hold an answer or a plan."""
_TOOLS_READ_WHOLE = ("run_in_terminal", *_TOOLS_WITH_TEXT)
"""What these returned is needed even where the caller wants no output."""
_OPENING_LENGTH = 24


class RecordedCall(Struct, gc=False):
    """A call as the model made it. Not every one has a part in the response."""

    id: str
    name: str
    round: int
    """Which of the turn's model calls asked for it."""
    next_words: str
    """How the agent's text began in the round after."""
    arguments: Any = None
    output: str = ""
    succeeded: bool | None = None
    """None if its output does not tell."""
    described: ToolCall | None = None
    """For an edit or a failure, what its arguments say it was."""


class Result(Struct, frozen=True, gc=False):
    error: dict[str, Any] = {}
    session_id: str = ""
    """That of the chat in which the conversation began, also in a fork's own turns."""
    model: str = ""
    details: str = ""
    """The line under the answer, such as "GPT-5 • 2.5 credits"."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    calls: list[RecordedCall] = []


_NO_RESULT = Result()


def result_of(request: dict[str, Any]) -> Result:
    """The result of a request that `slim_requests` has been through."""
    result = request.get("result")
    return result if isinstance(result, Result) else _NO_RESULT


def read_result(value: Any, detail: Detail) -> Result:
    result = as_dict(value)
    metadata = as_dict(result.get("metadata"))
    usage = as_dict(result.get("usage"))
    return Result(
        as_dict(result.get("errorDetails")),
        as_text(metadata.get("sessionId")),
        as_text(metadata.get("resolvedModel")),
        as_text(result.get("details")),
        as_int(usage.get("promptTokens", metadata.get("promptTokens"))),
        as_int(usage.get("completionTokens", metadata.get("outputTokens"))),
        _recorded_calls(metadata, detail) if "toolCallRounds" in metadata else [],
    )


def _recorded_calls(metadata: dict[str, Any], detail: Detail) -> list[RecordedCall]:
    rounds = [*map(as_dict, as_list(metadata["toolCallRounds"])), {}]
    results = as_dict(metadata.get("toolCallResults"))
    calls = []
    for number, this_round in enumerate(rounds[:-1]):
        next_words = as_text(rounds[number + 1].get("response")).lstrip()[:_OPENING_LENGTH]
        for asked in map(as_dict, as_list(this_round.get("toolCalls"))):
            call_id = as_text(asked.get("id"))
            name = as_text(asked.get("name"))
            call = RecordedCall(call_id.partition("__vscode-")[0], name, number, next_words)
            content = as_list(as_dict(results.get(call_id)).get("content"))
            _fill_in(call, asked.get("arguments"), content, detail)
            calls.append(call)
    return calls


def _fill_in(call: RecordedCall, arguments: Any, content: list[Any], detail: Detail) -> None:
    """Keep as much of a call's arguments and output as will be used."""
    opening = as_text(as_dict(content[0]).get("value")) if content else ""
    if opening == _CANCELLED:
        content = []
    if call.name in _EDITING_TOOLS:
        fields = _parsed(arguments)
        call.described = describe_call(call.name, fields)
        call.arguments = fields if detail.diffs else None
        call.output = _text_of(content)
        if any(mark in call.output for mark in _EDIT_SUCCESSES):
            call.succeeded = True
        elif call.output.startswith(_EDIT_ERRORS):
            call.succeeded = False
    elif opening.startswith(_ERROR):
        call.described = describe_call(call.name, _parsed(arguments))
        call.output, call.succeeded = _text_of(content), False
    elif call.name in _TOOLS_READ_WHOLE or call.name.endswith("create_pull_request"):
        call.arguments = _parsed(arguments) if call.name in _TOOLS_WITH_TEXT else None
        call.output = _text_of(content)
    # A file that was read is a tree with nodes for each line, too slow to flatten for nothing.
    elif detail.output_to_keep(ToolCall(call.name, "", "", "ok", output="any output")):
        call.output = _text_of(content)


def _parsed(value: Any) -> Any:
    """The value of JSON that is still text, or None if it does not parse."""
    if isinstance(value, str):
        value = value.encode("utf-8", "replace")
    elif not isinstance(value, Raw):
        return value
    try:
        return parse_document(bytes(value))
    except ValueError:
        return None


def _text_of(content: list[Any]) -> str:
    """The text of a tool's result. Each item is a string, or a tree with text in its leaves."""
    values = [as_dict(item).get("value") for item in content]
    texts = [as_text(value) or _text_of_tree(as_dict(value).get("node")) for value in values]
    return "\n".join(filter(None, texts))


def _text_of_tree(root: Any) -> str:
    pieces: list[str] = []
    waiting = [_parsed(root)]
    while waiting:
        node = as_dict(waiting.pop())
        if text := as_text(node.get("text")):
            if node.get("lineBreakBefore") and pieces and not pieces[-1].endswith("\n"):
                pieces.append("\n")
            pieces.append(text)
        else:
            waiting += reversed(as_list(node.get("children")))
    return "".join(pieces)
