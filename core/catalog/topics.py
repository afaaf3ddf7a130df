"""A stand-in for the title of a session that has none. It comes from no prompt."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ..model.transcript import ToolCall, Transcript
from ..sources.parsing.titles import is_echo
from ..text.cleaning import last_segment, one_line, shorten
from ..text.redaction import make_safe

_TOPIC_LENGTH = 100
_EXAMINED_LENGTH = 4000
_WORDS_IN_AN_ECHO = 6
"""A label that shares this many words in a row with a prompt was copied from it."""

_WORD = re.compile(r"[^\W_]+")
_HEADING = re.compile(r"^#{1,2} +(.+)$", re.MULTILINE)
_PLAN_LABEL = re.compile(r"^(?:\w+ )?plan\b\s*(?:[:–—-]\s*|$)", re.IGNORECASE)
_COMMIT_MESSAGE = re.compile(
    r"""\bgit\s(?:[^\n;&|]{0,200}?\s)?commit\s(?:[^\n;&|]{0,200}?\s)??
    (?: (?:-[a-z]*[mF]|--message|--file)[ =]*(?:"?\$\(cat|-)\s*<<-?\s*\S+[^\n]*\n\s*(?P<piped>.+)
      | (?:-[a-z]*m|--message)[ =]*
        (?: @['"]\s*\n(?P<here>.+) | '(?P<single>[^'\n]+) | "(?!\$)(?P<double>(?:\\.|[^"\\\n])+) ))
    """,
    re.VERBOSE,
)
_SHARED_BRANCH = re.compile(
    r"main|master|trunk|default|head|dev|develop|development|next|staging|prod|production"
    r"|(?:release|stable)\b.*|v?[\d.x]+|[0-9a-f]{7,40}",
    re.IGNORECASE,
)
_BRANCH_OWNER = re.compile(
    r"^(?!(?:feat|feature|fix|bugfix|hotfix|chore|docs|refactor|perf|test|ci)/)[^/]+/(?=.*[-_])"
)
"""The name before the slash in `dana/fix-login`, which all of that user's branches share."""
_EMPTY_LABEL = re.compile(r"[a-z]*\W*|(?:initial|first) commit|problem statement", re.IGNORECASE)
_PROGRAM = re.compile(r"(?:^|&& |; )(?!cd |export |source )([a-z][a-z_-]{0,19}\d?)(?= |$)")
_AGENTS_OWN_FILE = re.compile(r"[\\/](?:\.copilot|\.claude[\\/](?:plans|projects)|memories)[\\/]")


def topic_of(transcript: Transcript) -> str:
    """The best label that the session has, redacted. Empty if it has none."""
    calls = [
        call
        for message in transcript.messages
        for call in message.all_tool_calls()
        if call.outcome in ("ok", "failed")
    ]
    prompts = _Prompts(transcript.prompts)
    for label in _written_labels(transcript, calls):
        if not _EMPTY_LABEL.fullmatch(label) and not prompts.are_echoed_by(label):
            return _safe(label)
    branch = transcript.branch or ""
    if _SHARED_BRANCH.fullmatch(branch) or prompts.named(branch):
        branch = ""
    branch = _BRANCH_OWNER.sub("", branch)
    return _safe(": ".join(filter(None, [branch, _what_it_did(calls)])))


class _Prompts:
    """Tells whether an agent copied a label from the user's words, in whatever case or spelling."""

    def __init__(self, prompts: Sequence[str]) -> None:
        self._prompts = prompts

    def are_echoed_by(self, label: str) -> bool:
        words = _words(label)
        size = min(len(words), _WORDS_IN_AN_ECHO)
        runs = (words[start : start + size] for start in range(len(words) - size + 1))
        if any(self._has_run(run) for run in runs):
            return True
        short = (_words(prompt) for prompt in self._prompts if len(prompt) <= len(label))
        if any(len(prompt) > 2 and _spaced(prompt) in _spaced(words) for prompt in short):
            return True
        return is_echo(label, self._prompts)

    def named(self, branch: str) -> bool:
        """Whether a branch is the first prompt's opening, as some programs name their branches."""
        words = _words(last_segment(branch))
        if len(words) < 3 or not self._prompts:
            return False
        opening = _words(self._prompts[0][:_EXAMINED_LENGTH])
        return words[:3] == opening[:3]

    def _has_run(self, words: list[str]) -> bool:
        # Most prompts are ruled out by one word, which is far quicker than splitting them.
        suspects = (text for text in self._lowered if all(word in text for word in words))
        return any(_spaced(words) in _spaced(_words(text)) for text in suspects)

    @cached_property
    def _lowered(self) -> list[str]:
        return [prompt.casefold() for prompt in self._prompts]


def _written_labels(transcript: Transcript, calls: Sequence[ToolCall]) -> Iterator[str]:
    """What the agent itself called its work, best first."""
    for checkpoint in reversed(transcript.checkpoints):
        if checkpoint.title.strip():
            yield checkpoint.title[:_EXAMINED_LENGTH].strip()
    heading = _HEADING.search(transcript.plan, 0, _EXAMINED_LENGTH)
    if heading and (title := _PLAN_LABEL.sub("", heading[1].strip())):
        yield title
    for call in calls:
        if call.outcome == "ok" and call.command and "commit" in call.command:
            for message in _COMMIT_MESSAGE.finditer(call.command, 0, _EXAMINED_LENGTH):
                yield next(filter(None, message.groups())).replace('\\"', '"').strip()


def _what_it_did(calls: Sequence[ToolCall]) -> str:
    done = [call for call in calls if call.outcome == "ok"]
    commands = (call.command[:_EXAMINED_LENGTH] for call in calls if call.command)
    return (
        _most_of("edited", _file_names(call for call in done if call.edits))
        or _most_of("read", _file_names(done))
        or _most_of("ran", (found[1] for found in map(_PROGRAM.search, commands) if found))
    )


def _file_names(calls: Iterable[ToolCall]) -> Iterator[str]:
    paths = (path for call in calls for path in call.files)
    return (last_segment(path) for path in paths if not _AGENTS_OWN_FILE.search(path))


def _most_of(verb: str, names: Iterable[str]) -> str:
    counts = Counter(names)
    if not counts:
        return ""
    rest = f" and {len(counts) - 1} more" if len(counts) > 1 else ""
    return f"{verb} {counts.most_common(1)[0][0]}{rest}"


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def _safe(label: str) -> str:
    return shorten(one_line(make_safe(label[:_EXAMINED_LENGTH])), _TOPIC_LENGTH)
