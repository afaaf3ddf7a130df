"""A session's todos and plan, as a document."""

from __future__ import annotations

from collections.abc import Iterator

from rich.segment import Segment
from rich.style import Style

from ....core.model.transcript import Todo, Transcript
from ....core.text.cleaning import one_line
from ....core.views.conversation import Field, Position
from ....core.views.matches import Matcher, matching_lines
from ...themes import Palette
from .blocks import Block, Document, Item, line_block, plain_blocks, template
from .lines import Line, wrap_prose
from .markdown import markdown_blocks

_TODOS, _PLAN = Position(0, 0, field=Field.TEXT), Position(0, 1, field=Field.TEXT)
_MARKS = {"done": "✓", "in_progress": "▶", "blocked": "✗", "pending": "○"}


class PlanDocument(Document):
    def __init__(self, outcome: Transcript) -> None:
        super().__init__()
        self._todos, self._plan = outcome.todos, outcome.plan

    def matches(self, section: int, matcher: Matcher) -> list[Position]:
        titles = "\n".join(one_line(todo.title) for todo in self._todos)
        return list(matching_lines([(_TODOS, titles), (_PLAN, self._plan)], matcher))

    def build(self, section: int) -> Iterator[Block]:
        if not (self._todos or self._plan):
            nothing = "This session recorded no plan and no todos."
            yield from plain_blocks(nothing, lambda palette: palette.muted, template(_PLAN))
        if self._todos:
            done = sum(1 for todo in self._todos if todo.status == "done")
            yield _heading(f"Todos, {done} of {len(self._todos)} done", _TODOS, gap=False)
            item = Item(_TODOS, "todos", "\n".join(map(_as_markdown, self._todos)))
            yield Block(self._draw_todos, _TODOS, len(self._todos), item=item)
        if self._plan:
            yield _heading("Plan", _PLAN, gap=bool(self._todos))
            like = template(_PLAN, item=Item(_PLAN, "plan", self._plan))
            yield from markdown_blocks(self._plan, like)

    def _draw_todos(self, width: int, palette: Palette) -> list[Line]:
        colours = {"done": palette.good, "in_progress": palette.accent, "blocked": palette.bad}
        lines = []
        for number, todo in enumerate(self._todos):
            mark = Segment(f"{_MARKS[todo.status]} ", colours.get(todo.status, palette.faint))
            title = Segment(one_line(todo.title), palette.muted if todo.status == "done" else None)
            first, *rest = wrap_prose([title], width - 2, number)
            lines += [first.behind([mark]), *(line.behind([Segment("  ")]) for line in rest)]
        return lines


def _heading(text: str, above: Position, gap: bool) -> Block:
    like = template(above.start_of(Field.HEADING), gap=gap)
    return line_block(lambda palette: [Segment(text, palette.secondary + Style(bold=True))], like)


def _as_markdown(todo: Todo) -> str:
    return f"- [{'x' if todo.status == 'done' else ' '}] {one_line(todo.title)}"
