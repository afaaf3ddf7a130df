from copilot_hangar.core.search.filters import STATES
from copilot_hangar.core.search.query import FILTER_NAMES
from copilot_hangar.tui.dialogs.help import QUERY_LANGUAGE
from support.screen import running


def test_help_names_every_filter_and_state():
    text = " ".join([*QUERY_LANGUAGE, *QUERY_LANGUAGE.values()])
    names = [*(f"{name}:" for name in FILTER_NAMES), *(f"is:{state}" for state in STATES)]
    assert [name for name in names if name not in text] == []


async def test_help_scrolls_with_the_usual_keys_and_ends_with_the_query_language(world):
    world.cli()
    async with running((80, 24)) as app:
        await app.press("?")
        await app.sees("Search the sessions")
        for down, up in ("jk", "Gg", ("space", "b"), ("ctrl+d", "ctrl+u"), ("pagedown", "pageup")):
            await app.press(down, down)
            assert "Search the sessions" not in app.text
            await app.press(up, up)
            await app.sees("Search the sessions")
        await app.press("G")
        await app.sees("this stands in for one")


async def test_help_is_searched_and_escape_clears_the_search_first(world):
    world.cli()
    async with running((80, 24)) as app:
        await app.press("?", "/", *"phrase")
        await app.sees('"token reused"')
        assert "Search the sessions" not in app.text
        await app.press("escape")
        await app.sees("Search the sessions")
        await app.press("escape")
        await app.until(lambda: app.app.screen is app.main)


async def test_help_in_the_reader_begins_with_the_readers_keys(world):
    world.cli()
    async with running((80, 24)) as app:
        await app.press("z", "?")
        await app.sees("Go to a turn by number")
        assert "Resume here" not in app.text
