import pytest
from msgspec.structs import replace

from copilot_hangar.core.catalog.following import Follower
from copilot_hangar.core.model.detail import BRIEF, FULL
from copilot_hangar.core.text.highlight import Highlighter
from copilot_hangar.core.views import recent
from support.reader import asked, reading, replaced, row_with, said, shown, spot, turns
from support.screen import running
from support.world import put, ran

TOKEN = "ghp_" + "a1B2" * 9
LOG = "\n".join(f"log line {number}." for number in range(1, 301))


@pytest.fixture
def worked(world):
    work = (
        asked("Fix it")
        + said("First I look.")
        + ran("pytest -x", output=LOG.replace("line 150.", "line 150. quince"))
        + said("Then I edit.")
        + replaced("cart.py", "total = 0\nreturn total", "total = medlar()\nreturn total")
        + ran("git commit -m Fix", output="[main 1a2b3c4] Fix\n 1 file changed")
        + said("All done.")
    )
    return world.cli("Worked", more=work + turns(3, 12))


@pytest.fixture
def details(monkeypatch):
    """How much was asked for, each time that the preview read a session."""
    asked_for, read = [], Follower.read
    monkeypatch.setattr(Follower, "read", lambda *args: asked_for.append(args[3]) or read(*args))
    return asked_for


async def test_parts_come_in_the_order_in_which_they_happened(worked):
    async with reading() as app:
        await app.press("t")
        await app.sees("Ran pytest")
        order = ["First I look", "Ran pytest", "Then I edit", "Edited", "Ran git", "All done"]
        rows = [row_with(app, text) for text in order]
        assert rows == sorted(rows)


async def test_a_call_opens_by_key_in_place_and_long_output_is_folded(worked):
    async with reading((120, 40)) as app:
        await app.press("J", "tab", "tab", "enter", "tab")
        row = row_with(app, "Ran pytest")
        await app.press("enter")
        await app.sees("▸ 286 more lines")
        assert row_with(app, "Ran pytest") == row
        assert "log line 8." in app.text and "log line 300." in app.text
        assert "log line 9." not in app.text
        await app.press("tab", "enter")
        await app.sees("log line 9.")
        await app.press("space", "space", "enter")
        await app.sees("▸ 286 more lines")


async def test_a_click_opens_an_edit_as_a_coloured_diff(worked):
    async with reading() as app:
        await app.pilot.click(offset=spot(app, "2 tools"))
        await app.sees("Edited")
        await app.pilot.click(offset=spot(app, "Edited"))
        await app.sees("+ total = medlar()")
        styles = [
            next(each.style for each in app.main.preview.render_line(row) if "total" in each.text)
            for row in (row_with(app, text) for text in ("- total", "+ total", "return total"))
        ]
        assert len({(style.color, style.bgcolor) for style in styles}) == 3
        await app.pilot.click(offset=spot(app, "Edited"))
        await app.until(lambda: "medlar" not in app.text)


async def test_output_is_read_once_and_only_when_it_is_shown(worked, details):
    async with reading() as app:
        await app.press("t", "V", "V", "J", "J", "K")
        assert details == [BRIEF]
        await app.press("tab", "tab", "tab", "enter")
        await app.sees("log line 1.")
        await app.press("enter", "enter", "d", "d", "t", "V")
        assert details == [BRIEF, FULL]


async def test_what_is_off_screen_is_not_redacted(world, monkeypatch):
    seen = []
    monkeypatch.setattr(recent, "redact", lambda text: seen.append(text) or text)
    world.cli(more=turns(2, 200))
    async with running() as app:
        await app.sees("Answer 2 begins")
        assert "Question 2." in seen
        assert "Question 100." not in seen


async def test_secrets_in_output_and_diffs_are_shown_only_on_request(world):
    work = ran("env", output=f"GH={TOKEN}") + replaced(".env", "none", f"KEY={TOKEN}")
    world.cli(prompt=f"Use {TOKEN}", more=work)
    async with reading() as app:
        await app.press("t")
        for call, line in [("Edited", "+ KEY=[redacted"), ("Ran env", "GH=[redacted")]:
            await app.sees(call)
            await app.pilot.click(offset=spot(app, call))
            await app.sees(line)
        await app.press("/", *TOKEN[:9])
        await app.sees("no match")
        await app.press("escape")
        assert TOKEN[:9] not in app.text
        await app.press("V")
        await app.sees(f"GH={TOKEN}")
        await app.sees(f"+ KEY={TOKEN}")
        await app.press("V", "d")
        await app.sees("+ KEY=[redacted")


@pytest.mark.parametrize(
    ("word", "line"), [("uinc", "log line 150. quince"), ("MEDLAR(", "+ total = medlar()")]
)
async def test_a_search_opens_the_call_that_holds_its_match(worked, word, line):
    async with reading() as app:
        await app.press("G", "/", *word, "enter")
        await app.sees(line)
        await app.sees("match 1 of 1")
        assert app.state.is_zoomed
        assert app.state.search_text == ""


async def test_the_lists_search_opens_output_that_alone_has_a_word(world):
    failure = ran("pytest", 1, LOG.replace("line 150.", "line 150. quince"))
    world.cli("Worked", more=turns(2, 20) + asked("Run pytest") + failure + turns(22, 40))
    async with running() as app:
        await app.until(lambda: app.main.preview.conversation)
        pane = app.main.preview
        words = Highlighter(frozenset({"quince"}))
        pane.show(replace(pane.subject, highlighter=words, seeks=True))
        await app.sees("log line 150. quince")
        assert pane.turn == 21


async def test_matches_are_stepped_through_and_escape_backs_out_one_thing_at_a_time(worked):
    async with reading() as app:
        await app.press("/", *"begins", "enter")
        await app.sees("match 1 of 10")
        await app.press("n", "n", "N")
        await app.sees("match 2 of 10")
        await app.press("[", "[")
        await app.sees("match 10 of 10")
        await app.press("escape")
        assert "match" not in app.lines[-2]
        assert app.state.is_zoomed
        await app.press("escape")
        await app.sees("Workspaces")


async def test_a_cancelled_search_leaves_the_reader_as_it_was(worked):
    async with reading() as app:
        before = [line[1:] for line in shown(app)]
        await app.press("/", *"quince")
        await app.sees("log line 150.")
        await app.press("escape")
        assert [line[1:] for line in shown(app)] == before


async def test_changes_lists_files_diffs_and_commits(worked):
    async with reading() as app:
        await app.press(":", "7", "enter", "d")
        await app.sees("1 file changed  +1 −1")
        await app.sees("Commit 1a2b3c4 Fix")
        await app.sees("▸ cart.py  +1 −1")
        await app.press("J", "enter")
        await app.sees("+ total = medlar()")
        await app.sees("turn 2")
        await app.press("escape")
        assert row_with(app, "Question 7.") == 1


async def test_many_commits_are_folded_and_a_search_opens_them(world, clipboard):
    work = ran("gh pr create", output="https://github.com/contoso/shop/pull/42")
    for number in range(6):
        work += ran(
            f"git commit -m {number}", output=f"[main abcdef{number}] Step {number} {TOKEN}"
        )
    world.cli(more=work)
    async with reading() as app:
        await app.press("d")
        await app.sees("▸ 6 commits")
        assert ("Pull request #42" in app.text, "abcdef" in app.text) == (True, False)
        await app.press("/", *"step 4", "enter")
        await app.sees("abcdef4 Step 4 [redacted:github-token]")
        await app.press("y")
        await app.until(lambda: clipboard == ["abcdef4"])


async def test_the_plan_is_one_key_away(world, worked):
    put(world.log(worked).with_name("plan.md"), "# Speed up the cart\n\n1. Add an index")
    async with reading() as app:
        await app.press("p")
        await app.sees("1. Add an index")
        await app.press("p")
        await app.sees("First I look")


async def test_a_session_without_changes_or_a_plan_says_so(world):
    world.cli()
    async with reading() as app:
        await app.press("d")
        await app.sees("No file was changed")
        await app.press("p")
        await app.sees("no plan and no todos")
