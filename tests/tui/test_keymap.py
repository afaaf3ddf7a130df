"""The user's `[keys]`, where one key means different things in the list and in the reader."""

import pytest

from copilot_hangar.tui.keymap import Keymap
from copilot_hangar.tui.keys import ACTIONS
from support.reader import reading, turns
from support.screen import running


def test_no_two_actions_hear_the_same_key_in_the_same_mode():
    heard = [
        (mode, key)
        for action in ACTIONS.values()
        for mode in action.modes
        for key in Keymap({}).labels(action.name)
    ]
    assert sorted({each for each in heard if heard.count(each) > 1}) == []


@pytest.mark.parametrize(
    ("chosen", "action", "left"),
    [
        ({"copy": "y"}, "copy_item", []),
        ({"page_down": "space"}, "next_screen", ["ctrl+f"]),
        ({"zoom": "slash"}, "find", []),
        ({"outline": "n"}, "new_workspace", ["n"]),
    ],
)
def test_a_chosen_key_is_taken_only_from_actions_that_would_hear_it(chosen, action, left):
    assert Keymap(chosen).labels(action) == left


async def test_moving_a_key_of_the_list_leaves_it_working_in_the_reader(world):
    world.cli(more=turns(2, 20))
    world.configure('[keys]\nfilter = "f"\nreopen = "O"\nresume = "r"\nnext_pane = "l"')
    async with reading() as app:
        await app.press("/", *"answer 12", "enter")
        await app.sees("match 1 of 1")
        await app.press("o", *"question 7", "enter")
        await app.sees("turn 7 of 20")
        await app.press("tab")
        await app.sees("y copy answer")


async def test_a_key_given_to_a_move_no_longer_runs_its_old_command(world):
    world.cli("First", at="2026-05-01T00:00:00Z")
    world.cli("Second")
    world.configure('[keys]\ndown = "n"')
    async with running() as app:
        await app.press("n")
        await app.sees("─ Second ─")
