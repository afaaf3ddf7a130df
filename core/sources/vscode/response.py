"""The parts of VS Code's responses, in order: text, thinking, calls, questions and notices."""

from __future__ import annotations

import re
from typing import Any

from ...model.transcript import Ending
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage
from ..parsing.values import as_dict, as_list, as_text
from .calls import Invocation, attach_records, invocation_of
from .changes import CHANGE_KINDS
from .edits import with_changes_credited
from .markdown import markdown_text, paragraphs, reference_text
from .questions import QUESTION_READERS
from .results import RecordedCall
from .uris import parse_uri
from .work import ChatWork

_BARE_FENCE = re.compile(r"\s*`{3,}\w*\s*")
_PULL_REQUEST_NUMBER = re.compile(r"(?:^#|/pull/|\"pullRequestNumber\":)(\d{1,9})")
_CALL_KINDS = ("toolInvocationSerialized", "toolInvocation")
_INNER_EDIT_TOOL = "vscode_editFile_internal"
"""Copilot's own edit tool calls this one, and both get a part."""
_NOTICE_KINDS = ("warning", "info", "systemNotification", "hook", "pullRequest")
_IGNORED_KINDS = frozenset(
    # Bookkeeping.
    "undoStop codeblockUri prepareToolInvocation clearToPreviousToolInvocation autoModeResolution"
    " usage reference usedContext codeCitation"
    # Progress, which means nothing once the turn is over.
    " progressMessage progressTask progressTaskSerialized voiceProgress mcpServersStarting"
    " mcpServersStartingSlow"
    # Buttons and widgets.
    " command extensions treeData multiDiffData mcpAuthenticationRequired"
    " disabledClaudeHooks".split()
)

_Part = dict[str, Any]


class Responses:
    """Reads one chat's responses into its dialogue."""

    def __init__(self, dialogue: Dialogue, damage: Damage) -> None:
        self.work = ChatWork(dialogue)
        self.pull_requests: list[str] = []
        self._dialogue = dialogue
        self._damage = damage
        self._at: float | None = None
        self._ending: Ending = "complete"
        self._text: list[str] = []
        self._partless: list[Invocation] = []
        """This turn's calls that failed before they got a part, and are not yet placed."""
        self._awaits_button = False

    def read(
        self, request: dict[str, Any], records: list[RecordedCall], at: float | None, ending: Ending
    ) -> None:
        self._at, self._ending, self._awaits_button = at, ending, False
        parts = self._parts_of(request)
        steps = [invocation_of(part) if part["kind"] in _CALL_KINDS else part for part in parts]
        self._partless = []
        if records:
            invocations = [step for step in steps if isinstance(step, Invocation)]
            self._partless = attach_records(invocations, records)
        if not CHANGE_KINDS.isdisjoint([part["kind"] for part in parts]):
            steps = with_changes_credited(steps)
        for step in steps:
            if isinstance(step, Invocation):
                self._add_call(step)
            else:
                self._add_part(step)
        self._end_text()
        for failure in self._partless:
            self.work.add_call(failure, ending)

    def press_button(self, label: str) -> None:
        """Record a button that the user pressed, as the reply to the question that offered it."""
        if self._awaits_button:
            self._dialogue.reply_to("confirmation", label)
        else:
            self._dialogue.notice(f"You chose “{label}”.")
        self._dialogue.end("complete")

    def _parts_of(self, request: dict[str, Any]) -> list[_Part]:
        """The parts that VS Code shows, each with a `kind`, which is empty for Markdown."""
        response = request.get("response")
        undo_stop = as_dict(request.get("shouldBeRemovedOnSend")).get("afterUndoStop")
        parts: list[_Part] = []
        has_changes = False
        for part in response if isinstance(response, list) else [response] if response else []:
            if isinstance(part, str):
                parts.append({"kind": "", "value": part})
            elif not isinstance(part, dict) or not isinstance(kind := part.get("kind") or "", str):
                self._damage.skipped += 1
            elif kind == "undoStop" and undo_stop and part.get("id") == undo_stop:
                if parts and _is_fence(parts[-1]):
                    parts.pop()
                break
            elif kind not in _IGNORED_KINDS and part.get("toolId") != _INNER_EDIT_TOOL:
                part["kind"] = kind
                parts.append(part)
                has_changes = has_changes or kind in CHANGE_KINDS
        return _without_edit_fences(parts) if has_changes else parts

    def _add_part(self, part: _Part) -> None:
        kind = part["kind"]
        if not kind:
            self._text.append(as_text(part.get("value")))
        elif kind in ("markdownContent", "markdownVuln"):
            self._text.append(markdown_text(part.get("content")))
        elif kind == "inlineReference":
            self._text.append(reference_text(part))
        elif kind == "thinking":
            value = part.get("value")
            if thought := as_text(value) or "".join(map(as_text, as_list(value))):
                self._end_paragraph()
                self._dialogue.think(thought)
        elif kind in _NOTICE_KINDS:
            self._end_paragraph()
            self._add_notice(part)
        elif kind in QUESTION_READERS:
            self._end_paragraph()
            self._add_questions(part)
        else:
            self._dialogue.skip_unknown(kind)

    def _add_call(self, invocation: Invocation) -> None:
        self._end_paragraph()
        if record := invocation.record:
            while (first := self._first_partless()) and first.round <= record.round:
                self.work.add_call(self._partless.pop(0), self._ending)
            if record.name == "task_complete":  # Autopilot's last word.
                self._dialogue.answer(as_text(as_dict(record.arguments).get("summary")), self._at)
                return
        self.work.add_call(invocation, self._ending)

    def _add_notice(self, part: _Part) -> None:
        text = markdown_text(part.get("content"))
        if part["kind"] == "warning" and text:
            text = f"> ⚠ {text}"
        elif part["kind"] == "hook":
            text = paragraphs(part.get("stopReason"), part.get("systemMessage"))
        elif part["kind"] == "pullRequest":
            link, tag = parse_uri(part.get("uri")), as_text(part.get("linkTag"))
            if number := _PULL_REQUEST_NUMBER.search(f"{tag} {link.path if link else ''}"):
                self.pull_requests.append(number[1])
            heading = f"Pull request #{number[1]}" if number else "Pull request"
            text = paragraphs(f"{heading}: {as_text(part.get('title'))}", part.get("description"))
        self._dialogue.notice(text)

    def _add_questions(self, part: _Part) -> None:
        kind = part["kind"]
        for question in QUESTION_READERS[kind](part):
            if question.asked:
                self._dialogue.ask(kind, question.asked, question.reply)
                self._awaits_button = kind == "confirmation"
        if kind == "planReview":
            self.work.plan = markdown_text(part.get("content")) or self.work.plan

    def _end_paragraph(self) -> None:
        """End the text so far, unless that would cut a code block in two."""
        if self._text and "".join(self._text).count("```") % 2 == 0:
            self._end_text()

    def _end_text(self) -> None:
        text = "".join(self._text)
        self._text.clear()
        # With no part between them, the words before a failed call run into those after it.
        while (first := self._first_partless()) and first.next_words and first.next_words in text:
            place = text.index(first.next_words)
            self._dialogue.answer(text[:place].strip("\n"), self._at)
            self.work.add_call(self._partless.pop(0), self._ending)
            text = text[place:]
        self._dialogue.answer(text.strip("\n"), self._at)

    def _first_partless(self) -> RecordedCall | None:
        return self._partless[0].record if self._partless else None


def _without_edit_fences(parts: list[_Part]) -> list[_Part]:
    """Drop the two bare code fences around each edit, which would show as an empty block."""
    kept: list[_Part] = []
    opening, holds_edit = None, False
    for part in parts:
        is_fence = _is_fence(part)
        if is_fence and opening is not None and holds_edit:
            kept[opening] = {"kind": "", "value": "\n\n"}
            opening = None
            continue
        if not part["kind"]:
            opening, holds_edit = len(kept) if is_fence else None, False
        holds_edit = holds_edit or part["kind"] in CHANGE_KINDS
        kept.append(part)
    return kept


def _is_fence(part: _Part) -> bool:
    return not part["kind"] and bool(_BARE_FENCE.fullmatch(as_text(part.get("value"))))
