"""The commits and pull requests that a call made, as its output tells."""

from __future__ import annotations

import re

from ...model.transcript import ToolCall

_COMMITS = re.compile(r"\bgit\b.{0,300}?\b(?:commit|cherry-pick|revert)\b")
_COMMIT_SUMMARY = re.compile(r"^\[[^\]\n]{1,300} ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_OPENS_PULL_REQUEST = re.compile(r"\bgh(?:\.exe)?\s.{0,200}?\bpr\s+(?:create|new)\b")
_ADDRESS = r"https?://[^\s\"]{1,300}/pull/(\d{1,9})"
_ADDRESS_ALONE = re.compile(rf"(?<!already exists:\n)^{_ADDRESS}\s*$", re.MULTILINE)
_ANY_ADDRESS = re.compile(_ADDRESS)
_PULL_REQUEST_TOOL = "create_pull_request"
_LONGEST_SHORT_HASH = 12


def may_make_refs(call: ToolCall) -> bool:
    """A quick test that rules out nearly every call."""
    if call.command:
        return "git" in call.command or "gh" in call.command
    return call.name.endswith(_PULL_REQUEST_TOOL)


def commits_made(call: ToolCall) -> list[str]:
    """Short hashes. They count even if the call failed, as when a push was then refused."""
    return list(commit_subjects(call))


def commit_subjects(call: ToolCall) -> dict[str, str]:
    """By short hash."""
    if call.command and _COMMITS.search(call.command):
        return {short_hash(commit): text for commit, text in _COMMIT_SUMMARY.findall(call.output)}
    return {}


def pull_requests_opened(call: ToolCall) -> list[str]:
    """Bare numbers, from `gh pr create` or from the tool of GitHub's MCP server."""
    if call.command and _OPENS_PULL_REQUEST.search(call.command):
        return _ADDRESS_ALONE.findall(call.output)
    if call.name.endswith(_PULL_REQUEST_TOOL) and call.outcome == "ok":
        return _ANY_ADDRESS.findall(call.output)[:1]
    return []


def short_hash(commit: str) -> str:
    return commit if len(commit) <= _LONGEST_SHORT_HASH else commit[:7]
