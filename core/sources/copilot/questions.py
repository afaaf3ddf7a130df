"""What Copilot put to the user in mid-turn, and what they replied."""

from __future__ import annotations

import re
from typing import Any

from ..parsing.values import as_dict, as_text

_QUESTION_ARGUMENTS = {"ask_user": ("message", "question"), "exit_plan_mode": ("summary",)}
QUESTION_TOOLS = frozenset(_QUESTION_ARGUMENTS)
REFUSAL = "The user rejected this tool call"
"""How the error of a call that the user refused begins."""

_REPLY_OPENING = re.compile(r"User (?:responded|selected|answered):")
_NO_REPLY = ("User ", "The user ")
_APPROVED, _NOT_APPROVED = "Approved", "Not approved"


def question_in(tool_name: str, arguments: Any) -> str:
    fields = as_dict(arguments)
    texts = (as_text(fields.get(name)) for name in _QUESTION_ARGUMENTS[tool_name])
    return next(filter(None, texts), "")


def reply_in_response(response: dict[str, Any]) -> str:
    """The reply in a `human_response.recorded` event."""
    if "approved" in response:
        return as_text(response.get("feedback")) or (
            _APPROVED if response["approved"] else _NOT_APPROVED
        )
    form = {name: _spelled(value) for name, value in as_dict(response.get("content")).items()}
    if len(form) == 1:
        return next(iter(form.values()))
    filled = "; ".join(f"{name}: {value}" for name, value in form.items())
    return filled or as_text(response.get("answer"))


def reply_in_result(tool_name: str, result: str, failed: bool) -> str:
    """The reply as it was told to the model, which is all that older releases record."""
    if tool_name == "exit_plan_mode":
        if result.startswith("Plan approved"):
            return _APPROVED
        return feedback_in(result) or (_NOT_APPROVED if result.startswith("Plan not") else "")
    if opening := _REPLY_OPENING.match(result):
        return result[opening.end() :].strip()
    return "" if failed or result.startswith(_NO_REPLY) else result.strip()


def feedback_in(result: str) -> str:
    """The words that the user typed when they refused a call or a plan."""
    feedback = result.partition("User feedback:")[2]
    return feedback.partition("Please update the plan based on this feedback")[0].strip()


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
