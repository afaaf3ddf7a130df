"""Tool calls as Copilot CLI logs them."""

from .world import event, lines


def started(name, arguments, call_id="c1", **fields):
    data = {"toolCallId": call_id, "toolName": name, "arguments": arguments}
    return lines(event("tool.execution_start", **data, **fields))


def called(name, arguments, result="", call_id="c1", **outcome):
    data = {"toolCallId": call_id, "success": True, "result": {"content": result}, **outcome}
    return started(name, arguments, call_id) + lines(event("tool.execution_complete", **data))
