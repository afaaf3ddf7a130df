"""What the app takes for granted about Textual. Ruff's SLF keeps it away from private names."""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys

from textual.message_pump import MessagePump

from copilot_hangar import tui
from support.reader import reading, turns


def test_textual_takes_the_frame_rate_from_the_environment():
    code = (
        "import copilot_hangar.tui, textual.screen; print(round(1 / textual.screen.UPDATE_PERIOD))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "250"


def private_names(kind):
    source = inspect.getsource(kind)
    return set(re.findall(r"(?:\bself\.|^    (?:async )?def )(_[a-z]\w*)", source, re.MULTILINE))


def test_no_widget_uses_a_private_name_of_the_class_that_it_extends():
    for module in pkgutil.walk_packages(tui.__path__, f"{tui.__name__}."):
        for kind in vars(importlib.import_module(module.name)).values():
            is_own = inspect.isclass(kind) and kind.__module__ == module.name
            if is_own and issubclass(kind, MessagePump):
                bases = [base for base in kind.__mro__ if base.__module__.startswith("textual.")]
                theirs = set().union(*map(private_names, bases))
                assert private_names(kind) & theirs == set(), kind


async def test_paging_lays_nothing_out_and_the_scrollbar_keeps_up(world, monkeypatch):
    world.cli(more=turns(2, 60))
    async with reading() as app:
        await app.sees("turn 1 of 60")
        pane, layouts = app.main.preview, []
        guessed = pane.virtual_size.height
        app.main.screen_layout_refresh_signal.subscribe(pane, layouts.append, immediate=True)
        await app.press(*["pagedown"] * 5)
        assert pane.vertical_scrollbar.window_virtual_size == pane.virtual_size.height != guessed
        assert layouts == []
        await app.pilot.resize_terminal(100, 30)
        await app.until(lambda: layouts)
