"""The response parts in which the agent asks the user something, and what the user replied."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...model.transcript import Question
from ..parsing.values import as_dict, as_list, as_text
from .markdown import markdown_text, paragraphs

_AUTOPILOT_REPLY = "The user is not available to respond"


def _carousel(part: dict[str, Any]) -> list[Question]:
    replies = as_dict(part.get("data"))
    introduction = part.get("message")
    questions = []
    for question in map(as_dict, as_list(part.get("questions"))):
        options = list(map(as_dict, as_list(question.get("options"))))
        choices = "\n".join(f"- {label}" for each in options if (label := each.get("label")))
        wording = markdown_text(question.get("message")) or question.get("title")
        reply = _carousel_reply(replies.get(as_text(question.get("id"))), options)
        questions.append(Question(paragraphs(introduction, wording, choices), reply))
        introduction = None
    return questions


def _carousel_reply(reply: Any, options: list[dict[str, Any]]) -> str:
    """The labels of the options that the user chose, and then what they typed."""
    if isinstance(reply, dict):
        values = [reply.get("selectedValue"), *as_list(reply.get("selectedValues"))]
        values.append(reply.get("freeformValue"))
    else:
        values = as_list(reply) or [reply]
    labels = {str(option.get("value")): as_text(option.get("label")) for option in options}
    said = [labels.get(str(value)) or str(value) for value in values if value is not None]
    return ", ".join(each for each in said if each and not each.startswith(_AUTOPILOT_REPLY))


def _plan_review(part: dict[str, Any]) -> list[Question]:
    verdict = as_dict(part.get("data"))
    choice = "Rejected" if verdict.get("rejected") else as_text(verdict.get("action"))
    feedback = as_text(verdict.get("feedback")) or as_text(verdict.get("feedbackOverall"))
    reply = ": ".join(filter(None, (choice, feedback)))
    return [Question(paragraphs(part.get("title"), part.get("content")), reply)]


def _confirmation(part: dict[str, Any]) -> list[Question]:
    """A question with buttons. The button that was pressed is in the next request."""
    return [Question(paragraphs(part.get("title"), part.get("message")))]


def _elicitation(part: dict[str, Any]) -> list[Question]:
    """A tool's own request for input or consent. VS Code hides those that became needless."""
    if part.get("isHidden"):
        return []
    given = ", ".join(f"{key}: {each}" for key, each in as_dict(part.get("acceptedResult")).items())
    verdict = {"accepted": "Accepted", "rejected": "Declined"}.get(as_text(part.get("state")), "")
    return [Question(paragraphs(part.get("title"), part.get("message")), given or verdict)]


QUESTION_READERS: dict[str, Callable[[dict[str, Any]], list[Question]]] = {
    "questionCarousel": _carousel,
    "planReview": _plan_review,
    "confirmation": _confirmation,
    "elicitation": _elicitation,
    "elicitation2": _elicitation,
    "elicitationSerialized": _elicitation,
}
"""By the kind of part."""
