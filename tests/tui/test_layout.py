"""How the panes and the columns of the list share the terminal."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from support.screen import running
from support.world import edited

TITLE = "Move the nightly invoice export to the new queue"


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")


@pytest.fixture
def many(world):
    return [world.cli(TITLE, answer="An apricot.", branch="fix/queue") for _ in range(30)]


async def test_a_small_terminal_fits_a_dozen_sessions_or_six_hits(many):
    async with running((80, 24)) as app:
        await app.until(lambda: app.text.count(f"  {TITLE}") >= 12)
        await app.type("/apricot")
        await app.until(lambda: "30 of 30" in app.text and app.text.count(f"  {TITLE}") >= 6)


@pytest.mark.parametrize("size", [(80, 24), (120, 24), (120, 35), (200, 50)])
async def test_titles_come_before_the_other_columns(world, many, size):
    world.file("Billing", *many)
    async with running(size) as app:
        row = app.row("Move the").text
        assert TITLE[:38] in row
        if size[1] > 24:
            assert TITLE in row
            assert "Billing" in row


async def test_a_long_title_is_not_cut_to_make_room_for_the_branch(world):
    world.cli(f"{TITLE}, and retry it hourly", branch="dana/invoice-export-queue")
    async with running((200, 50)) as app:
        assert "retry it hourly" in app.row("Move the").text
        await app.press(">")
        await app.until(lambda: "dana/invoice" in app.row("Move the").text)


async def test_hidden_panes_are_remembered_and_appear_while_they_have_the_focus(many):
    async with running((80, 24)) as app:
        await app.sees("turn 1 of 1")
        await app.press("<", ">")
        await app.until(lambda: app.text.count(TITLE) == 19)
        assert "Unassigned" not in app.text
    async with running((80, 24)) as app:
        await app.until(lambda: app.text.count(TITLE) == 19)
        await app.press("left")
        await app.sees("Unassigned")
        await app.press("right", "z")
        await app.sees("An apricot.")


async def test_the_list_is_divided_by_day_only_while_it_is_in_order_of_time(world):
    world.cli("Fresh", at=days_ago(0))
    world.cli("Ancient", at="2001-01-01T00:00:00Z")
    async with running() as app:
        pane = app.main.sessions
        drawn = [pane.render_line(y).text.strip("▎ ─").split()[0] for y in range(4)]
        assert drawn == ["Today", "Fresh", "Earlier", "Ancient"]
        await app.press("j")
        assert app.state.session.title == "Ancient"
        await app.press("s", "s")
        await app.sees("by title")
        assert "Today" not in app.text


async def test_a_topic_stands_in_for_a_title_and_v_is_remembered(world):
    prompt = "Please work out why the login page loops for people whose session has just expired"
    world.cli(prompt=prompt, more=edited("/src/auth.py"))
    async with running((120, 35)) as app:
        await app.sees("─ ~ edited auth.py ─")
        assert any(each.style.italic for each in app.row("~ edited auth.py"))
        await app.press("v")
    async with running((120, 35)) as app:
        assert prompt in app.row("› Please").text


async def test_a_narrow_preview_breaks_between_facts_and_not_inside_one(world):
    world.cli()
    async with running((110, 24)) as app:
        await app.sees("turn 1 of 1")
        await app.pilot.resize_terminal(56, 24)
        await app.until(lambda: app.main.preview.text_width < 35)
        assert re.search(r"│ 2026-03-0\d \d\d:\d\d", app.text)


async def test_no_notice_covers_the_welcome_screen(world):
    world.configure('theme = "nope"\n[keys]\nfly = "f"')
    async with running((80, 24), toasts=True) as app:
        await app.sees("no action `fly`")
        assert "No Copilot history yet" in app.text
        assert "to look around a demo" in app.text
        assert not any(toast.region for toast in app.main.query("Toast"))


async def test_a_notice_leaves_the_turn_in_view(many):
    async with running((80, 24), toasts=True) as app:
        await app.press("z", "enter")
        await app.sees("This does not open")
        assert "turn 1 of 1" in app.text
