"""What a session changed, as a document: its files with their diffs, commits and pull requests."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from ....core.text.cleaning import counted
from ....core.views.conversation import ChangedFile, Conversation, Field, Position
from ....core.views.matches import Matcher, matching_lines
from ...themes import Palette
from ...widgets.cells import clip_start
from .blocks import Block, Document, Item, Margin, faint, line_block, plain_blocks, template
from .code import diff_blocks, may_be_folded
from .conversation import arrow
from .folds import Folds
from .lines import Line

_INDENT: Margin = (("  ", faint),)
_COMMITS = Position(0, 2, field=Field.GROUP)
_MOST_COMMITS_UNFOLDED = 4
"""More would push the files off a small screen."""


class ChangesDocument(Document):
    """Section 0 has the totals, and each other section is a file, whose parts are its edits."""

    def __init__(self, conversation: Conversation, folds: Folds) -> None:
        super().__init__()
        self._files, self._commits = conversation.changed_files, conversation.commits
        self._pull_requests, self._folds = conversation.outcome.pull_requests, folds
        self.section_count = len(self._files) + 1

    def matches(self, section: int, matcher: Matcher) -> list[Position]:
        if section == 0:
            named = ((item.position, f"{item.text} {text}") for item, text in self._references())
            return list(matching_lines(named, matcher))
        file = self._files[section - 1]
        texts = [(Position(section, field=Field.GROUP), file.path)]
        for number, (_, diff) in enumerate(file.diffs, 1):
            texts.append((Position(section, number, field=Field.DIFF), diff))
        found = matching_lines(texts, matcher)
        return [at for at in found if not (at.field is Field.DIFF and at.line < 2)]  # The path.

    def folds_over(self, position: Position) -> list[Position]:
        if position[:2] == _COMMITS[:2]:
            return [_COMMITS]
        if position.field is not Field.DIFF:
            return []
        file = Position(position.section, field=Field.GROUP)
        return [file, position.start_of(Field.DIFF)] if may_be_folded(position) else [file]

    def build(self, section: int) -> Iterator[Block]:
        if section == 0:
            yield from self._total_blocks()
            return
        file, at = self._files[section - 1], Position(section, field=Field.GROUP)
        is_open = self._folds.is_open(at)
        item = Item(at, "path", file.path, at, is_open)
        draw = partial(_draw_file, file, is_open)
        yield Block(draw, at, gap=section == 1, item=item, is_handle=True)
        if not is_open:
            return
        for number, (turn, diff) in enumerate(file.diffs, 1):
            caption = f"turn {turn}" if diff else f"turn {turn}: no diff was recorded"
            yield from plain_blocks(caption, faint, template(Position(section, number), _INDENT))
            if diff:
                diff_at = Position(section, number, field=Field.DIFF)
                like = template(diff_at, _INDENT, Item(diff_at, "diff", diff, at, is_open))
                yield from diff_blocks(diff, self._folds.is_open(diff_at), like)

    def _references(self) -> Iterator[tuple[Item, str]]:
        """Each pull request and commit, with its subject."""
        for number, pull_request in enumerate(self._pull_requests):
            yield Item(Position(0, 1, number, Field.TEXT), "pull request", f"#{pull_request}"), ""
        for number, (commit, subject) in enumerate(self._commits.items()):
            yield Item(_COMMITS._replace(step=number, field=Field.TEXT), "commit", commit), subject

    def _total_blocks(self) -> Iterator[Block]:
        def totals(palette: Palette) -> list[Segment]:
            if not self._files:
                return [Segment("No file was changed with an editing tool.", palette.muted)]
            added = sum(file.added for file in self._files)
            removed = sum(file.removed for file in self._files)
            count = Segment(f"{counted(len(self._files), 'file')} changed", Style(bold=True))
            return [count, *_counts(added, removed, palette)]

        yield line_block(totals)
        for item, subject in self._references():
            margin: Margin = ((f"{item.noun.capitalize()} ", faint),)
            if item.noun == "commit" and len(self._commits) > _MOST_COMMITS_UNFOLDED:
                if item.position.step == 0:
                    yield self._commits_heading()
                if not self._folds.is_open(_COMMITS):
                    return
                margin = _INDENT
            like = template(item.position, margin, item)
            yield line_block(partial(_reference_segments, item.text, subject), like)

    def _commits_heading(self) -> Block:
        is_open = self._folds.is_open(_COMMITS)
        item = Item(_COMMITS, "commits", "\n".join(self._commits), _COMMITS, is_open)
        label = Line([Segment(counted(len(self._commits), "commit"))])

        def draw(width: int, palette: Palette) -> list[Line]:
            return [label.behind([Segment(f"{arrow(is_open)} ", palette.faint)])]

        return Block(draw, _COMMITS, item=item, is_handle=True)


def _reference_segments(name: str, subject: str, palette: Palette) -> list[Segment]:
    return [Segment(name, palette.accent), Segment(f" {subject}".rstrip())]


def _draw_file(file: ChangedFile, is_open: bool, width: int, palette: Palette) -> list[Line]:
    counts = _counts(file.added, file.removed, palette)
    room = width - 2 - sum(cell_len(each.text) for each in counts)
    path = Segment(clip_start(" ".join(file.path.split()), room), Style(bold=is_open))
    return [Line([path, *counts], [Segment(f"{arrow(is_open)} ", palette.faint)])]


def _counts(added: int, removed: int, palette: Palette) -> list[Segment]:
    if not (added or removed):
        return []
    return [Segment(f"  +{added:,}", palette.good), Segment(f" −{removed:,}", palette.bad)]
