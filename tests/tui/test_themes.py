"""The app can be read on any terminal."""

import os
import select
import sys

import pytest
from rich.color import ColorType
from textual.color import Color

from copilot_hangar.tui.terminal import Terminal, colours_on_offer, has_light_background
from support.screen import running


def styles_on_screen(app):
    strips = app.app.screen._compositor.render_strips()
    return [each for strip in strips for each in strip if each.style]


def contrast(style):
    def luminance(colour):
        red, green, blue = (each**2.2 for each in colour.get_truecolor().normalized)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    darker, lighter = sorted(map(luminance, (style.color, style.bgcolor)))
    return lighter / darker


@pytest.fixture(autouse=True)
def unnamed(world):
    world.cli(answer="```python\nreturn 'text'\n```")


@pytest.mark.parametrize("colours", ["all", "256"])
@pytest.mark.parametrize("is_light", [False, True])
async def test_all_of_the_selected_row_can_be_read(colours, is_light):
    async with running(terminal=Terminal(colours, is_light)) as app:
        await app.sees("return 'text'")
        strips = app.app.screen._compositor.render_strips()
        pane = app.main.sessions.content_region
        row = strips[pane.y + 1].crop(pane.x + 1, pane.right)
        assert "unnamed" in row.text
        assert min(contrast(each.style) for each in row if each.text.strip()) >= 3
        page = next(iter(strips[0])).style.bgcolor
        assert (Color.from_rich_color(page).brightness > 0.5) == is_light


@pytest.mark.parametrize(("colours", "theme"), [("16", "hangar-dark"), ("all", "terminal")])
async def test_the_terminals_own_colours_are_the_only_ones_used(world, colours, theme):
    world.configure(f'theme = "{theme}"')
    async with running(terminal=Terminal(colours)) as app:
        await app.sees("return 'text'")
        assert all(each.style.reverse for each in app.row("unnamed"))
        for key in ("z", "?"):
            styles = [each.style for each in styles_on_screen(app)]
            used = {
                colour.type for each in styles for colour in (each.color, each.bgcolor) if colour
            }
            assert used == {ColorType.DEFAULT, ColorType.STANDARD}
            await app.press(key)


async def test_the_cursor_of_a_box_shows_in_the_terminals_own_colours():
    async with running(terminal=Terminal("16")) as app:
        app.main.top_bar.box.cursor_blink = False
        await app.press("/", "w")
        top_line = app.app.screen._compositor.render_strips()[0]
        (caret,) = (each.style for each in top_line if each.style.reverse)
        assert (caret.color.is_default, caret.bgcolor.is_default) == (True, True)


async def test_no_color_paints_nothing_and_still_shows_the_cursor(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(terminal=Terminal(colours_on_offer())) as app:
        await app.sees("return 'text'")
        drawn = styles_on_screen(app)
        colours = {colour for each in drawn for colour in (each.style.color, each.style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)
        assert any(each.style.reverse and "unnamed" in each.text for each in drawn)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("answer", "variable", "is_light"),
    [
        (b"\x1b]11;rgb:ffff/ffff/dddd\x1b\\", "", True),
        (b"\x1b]11;rgb:1e/1e/2e\x07", "0;15", False),
        (b"", "0;15", True),
        (b"", "", False),
    ],
)
def test_the_terminal_is_asked_for_its_background(answer, variable, is_light):
    import pty
    import subprocess

    code = (
        "from copilot_hangar.tui.terminal import has_light_background as ask;"
        "raise SystemExit(10 + ask(lambda: True))"
    )
    ours, theirs = pty.openpty()
    variables = {**os.environ, "COLORFGBG": variable, "SSH_TTY": "for more patience"}
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=variables) as program:
        assert select.select([ours], [], [], 30)[0]
        assert b"]11;?" in os.read(ours, 100)
        os.write(ours, answer + b"\x1b[?62c")
    os.close(ours)
    os.close(theirs)
    assert program.returncode == 10 + is_light


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "is_light"), [(b"\x1b]11;rgb:f/f/f\x07", True), (b"", False)])
def test_a_slow_terminal_is_heard_until_the_app_is_ready(monkeypatch, answer, is_light):
    import pty

    ours, theirs = pty.openpty()
    unsent = [answer]

    def is_app_ready():  # It is asked only once the usual patience has run out.
        if unsent:
            os.write(ours, unsent.pop())
            return not select.select([theirs], [], [], 30 if answer else 0)[0]
        return True

    with open(ours, "rb"), open(theirs, "rb") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", terminal)
        patch.setattr(sys, "stdout", terminal)
        assert has_light_background(is_app_ready) == is_light
