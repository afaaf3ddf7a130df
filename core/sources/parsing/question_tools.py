"""Tools that put several questions to the user at once, each with options to choose from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .dialogue import Dialogue
from .values import as_dict, as_list, as_text, joined_text


def questions_in(arguments: Any) -> list[dict[str, Any]]:
    """The entries of a call's `questions` that ask something."""
    entries = map(as_dict, as_list(as_dict(arguments).get("questions")))
    return [entry for entry in entries if as_text(entry.get("question"))]


def ask_questions(dialogue: Dialogue, call_id: str, questions: Iterable[dict[str, Any]]) -> None:
    for number, entry in enumerate(questions):
        options = as_list(entry.get("options"))
        labels = (as_text(each) or as_text(as_dict(each).get("label")) for each in options)
        choices = "\n".join(f"- {label}" for label in labels if label)
        dialogue.ask(f"{call_id}/{number}", f"{entry['question']}\n\n{choices}".strip())


def answer_questions(dialogue: Dialogue, call_id: str, answers: Iterable[Any]) -> None:
    """Record the answers, in the questions' order. Each is a text, or a list of choices."""
    for number, answer in enumerate(answers):
        dialogue.reply_to(f"{call_id}/{number}", joined_text(answer, ", "))


def refuse_call(dialogue: Dialogue, call_id: str, words: str = "") -> None:
    """Mark a call as one that the user did not allow, with anything that they typed instead."""
    if call := dialogue.call(call_id):
        dialogue.update_call(call_id, outcome="skipped")
        if words.strip():
            dialogue.ask(call_id, f"Allow this? {call.doing}", words.strip())
