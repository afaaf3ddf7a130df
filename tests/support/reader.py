"""Sessions to read, and ways to look at the reader."""

import json
from contextlib import asynccontextmanager

from .screen import running
from .world import SHOP, event, exchange, lines


def asked(prompt, **when):
    return lines(event("user.message", content=prompt, **when))


def said(text, **more):
    return lines(event("assistant.message", content=text, **more))


def replaced(name, old, new):
    """An edit of a file in the session's folder."""
    arguments = {"path": f"{SHOP}/{name}", "old_str": old, "new_str": new}
    call = {"toolCallId": json.dumps(arguments)}
    return lines(
        event("tool.execution_start", **call, toolName="edit", arguments=arguments),
        event("tool.execution_complete", **call, success=True),
    )


def turns(first, last, work=lambda number: b""):
    """Numbered turns, each several lines long."""
    return b"".join(
        asked(f"Question {n}.") + work(n) + said(f"Answer {n} begins.\n\n{'More words. ' * 30}")
        for n in range(first, last + 1)
    )


def on_day(day, prompt):
    return exchange(prompt, at=f"2026-03-{day:02}T12:00:00Z")


def shown(app):
    """The reader's own lines, without its frame or the outline."""
    pane = app.main.preview
    return [pane.render_line(y).text.rstrip() for y in range(pane.size.height)]


def row_with(app, text):
    return next(number for number, line in enumerate(shown(app)) if text in line)


def spot(app, text):
    """Where on the screen the reader shows a text."""
    row, corner = row_with(app, text), app.main.preview.content_region.offset
    return corner + (shown(app)[row].index(text), row)  # noqa: RUF005


@asynccontextmanager
async def reading(size=(120, 30), hangar=None):
    """The app, zoomed in on the newest session."""
    async with running(size, hangar) as app:
        await app.until(lambda: app.main.preview.conversation)
        await app.press("z")
        await app.pilot.pause()
        yield app
