import pytest
from rich.cells import cell_len

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.tui.app import HangarApp
from copilot_hangar.tui.panes.preview.blocks import Block
from support.screen import Driver, running
from support.world import exchange, put

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def samples(world):
    world.add_sample("copilot-1.0.102")
    world.add_sample("vscode-1.139")


async def test_find_read_file_and_copy(samples, world, clipboard):
    async with running() as app:
        await app.sees("Orchard pricing bug")
        await app.type("/audt bundel")
        await app.press("enter")
        await app.lists("Bundle size audit")
        await app.sees("Moment.js and its locales")
        await app.sees("1 of 23")
        await app.type("aContoso")
        await app.press("enter")
        await app.is_told('Added 1 session to "Contoso"')
        await app.press("c")
        await app.is_told("Copied the command to the clipboard")
        assert app.app.clipboard == clipboard[0] == "/resume 10338c87-d4eb-4fce-a94a-a2259c660e1b"
    assert world.show("10338c87")["workspaces"] == ["Contoso"]


async def test_a_vscode_chat_gives_its_link_and_says_why(samples, clipboard):
    async with running() as app:
        await app.type("/orchard pricing")
        await app.press("enter", "c")
        await app.is_told("/resume does not work for VS Code chats")
        assert clipboard[0].startswith("vscode://file/home/dev/src/orchard-api?session=")
        assert "copy link" in app.lines[-1]


async def test_what_matched_is_highlighted(world):
    world.cli("Fix JWT refresh")
    async with running() as app:
        await app.type("/refersh")

        def underlined():
            return [each.text for each in app.main.sessions.render_line(0) if each.style.underline]

        await app.until(lambda: underlined() == ["refresh"])


async def test_thinking_and_tools_are_folded_until_asked_for(samples):
    async with running() as app:
        await app.type("/f66de849")
        await app.press("enter")
        await app.sees("▸ thinking  ▸ 4 tools")
        assert "The comparison is inverted" not in app.text
        await app.press("t")
        await app.sees("The comparison is inverted")
        await app.sees("✗ Ran python3 -B check.py (exit 1)")


async def test_code_is_coloured(world):
    world.cli(answer="```python\nreturn 'text'\n```")
    async with running() as app:
        await app.sees("return 'text'")
        lines = map(app.main.preview.render_line, range(20))
        code = next(line for line in lines if "return" in line.text)
        assert len({each.style.color for each in code if each.text.strip()}) > 1


async def test_first_prompts_and_secrets_are_shown_only_on_request(world):
    world.cli(prompt=f"Use {TOKEN}")
    async with running(size=(200, 30)) as app:
        await app.sees("Use [redacted:github-token]")
        assert "Use" not in app.row("unnamed").text
        await app.press("v")
        await app.sees("› Use [redacted")
        assert TOKEN not in app.text
        await app.press("V")
        await app.sees(TOKEN)


async def test_markup_html_and_escapes_are_text(world):
    world.file(
        "[/w] [b]", world.cli("[/src/x] a[Foo]\\", answer="<div>kept</div> \x1b]0;x\x07 [/y]")
    )
    async with running() as app:
        await app.sees("<div>kept</div> ␛]0;x [/y]")
        assert app.text.count("[/src/x] a[Foo]\\") == 2
        await app.press("a")
        await app.sees("[/w] [b]  ✓ already in")
        await app.press("escape")
        await app.open_view("[/w] [b]")
        await app.press("d")
        await app.sees('Delete "[/w] [b]"')


@pytest.mark.parametrize("size", [(80, 24), (120, 30), (220, 50), (30, 8)])
async def test_wide_characters_keep_the_borders_straight(world, size):
    world.cli(
        "日本語のとても長いタイトル 🎉👩‍💻 " * 5,
        answer="絵文字 🎌 " * 60,
        cwd="/src/プロジェクト名前です",
    )
    async with running(size) as app:
        await app.until(lambda: app.main.preview.subject.identity)
        assert {cell_len(line) for line in app.lines} == {size[0]}
        assert all(line[-1] in "│╮╯" for line in app.lines[1:-1])


async def test_keys_and_the_mouse_move_the_cursor(world):
    for day in range(1, 29):
        world.cli(f"Day {day}", at=f"2026-02-{day:02}T10:00:00Z")
    async with running(size=(120, 12)) as app:
        for keys, title in [("jj", "Day 26"), ("k", "Day 27"), ("G", "Day 1"), ("g", "Day 28")]:
            await app.type(keys)
            await app.sees(f"─ {title} ─")
            assert any(line.count("▎") and f"{title} " in line for line in app.lines[2:])
        await app.pilot.click("#sessions", offset=(8, 5))
        await app.sees("─ Day 25 ─")


async def test_only_the_cursors_row_is_marked_however_far_the_list_has_scrolled(world):
    for number in range(60):
        world.cli(f"Chat {number:02}")
    async with running() as app:
        for key in ("j", "G", "k", "k", "j"):
            await app.press(key)
            pane = app.main.sessions.region
            rows = [line[pane.x : pane.right] for line in app.lines]
            (marked,) = [row for row in rows if "▎" in row]
            assert app.main.sessions.current.title in marked


async def test_another_view_opens_at_its_top(world):
    world.file("W", *(world.cli(f"Chat {number}") for number in range(3)))
    world.cli("Unfiled")
    async with running() as app:
        await app.press("G", "space", "left", "G")
        await app.until(lambda: len(app.titles) == 3)
        assert (app.main.sessions.cursor, app.state.marked) == (0, set())


async def test_a_long_chat_is_rendered_only_where_it_is_looked_at(world, monkeypatch):
    rendered, render = [], Block.render
    monkeypatch.setattr(Block, "render", lambda *args: rendered.append(1) or render(*args))
    turns = (exchange(f"Question {n}", f"Answer {n}\n\n- " + "word " * 90) for n in range(250))
    world.cli("Long", more=b"".join(turns) + exchange("Last", "The very end"))
    async with running() as app:
        await app.sees("Question 0")
        await app.press("z", "G")
        await app.sees("The very end")
        assert "Workspaces" not in app.text
        assert len(rendered) < 400
        await app.press("escape")
        await app.sees("Workspaces")


async def test_the_last_known_list_is_there_before_any_refresh(world, monkeypatch):
    world.cli("Known")
    world.run("index")
    monkeypatch.setattr("copilot_hangar.tui.background.loader.Loader.start", lambda self: None)
    async with HangarApp(Hangar()).run_test() as pilot:
        await Driver(pilot).sees("Known")


async def test_with_no_history_it_says_where_it_looked_and_offers_the_demo(world):
    async with running() as app:
        await app.sees("No Copilot history yet")
        assert ".copilot" in app.text
        assert "VSCodium" in app.text
        await app.press("D")
    assert app.app.return_value is True


async def test_the_footer_shows_the_keys_that_apply(world):
    world.file("W", world.cli())
    async with running() as app:
        await app.sees("c copy /resume")
        assert "rename" not in app.lines[-1]
        await app.press("left", "G")
        await app.sees("r rename")
        await app.press("enter")
        await app.sees("x take out")
        await app.press("/")
        await app.sees("keep the filter")


async def test_keys_can_be_changed_and_mistakes_in_them_are_named(world, clipboard):
    world.cli()
    world.configure('theme = "nope"\n[keys]\ncopy = "y"\nfly = "f"\nzoom = "ctrl+"')
    async with running() as app:
        for complaint in ("no theme `nope`", "no action `fly`", "is not a key"):
            await app.is_told(complaint)
        await app.sees("y copy /resume")
        await app.press("c", "y")
        await app.is_told("Copied")
        assert len(clipboard) == 1
        await app.press("?")
        await app.until(lambda: any("y " in line and "Copy /resume" in line for line in app.lines))


async def test_the_theme_is_saved_and_comments_survive(world):
    world.cli()
    world.configure('# Mine\ntheme = "hangar-dark"  # for now\n\n[keys]\n# None yet\n')
    async with running() as app:
        await app.press("ctrl+p")
        await app.type("change theme")
        await app.press("enter")
        await app.sees("Saved in config.toml")
        await app.type("hangar light")
        await app.press("enter")
        await app.until(lambda: "light" in world.own.config_file.read_text("utf-8"))
    assert (
        world.own.config_file.read_text("utf-8")
        == '# Mine\ntheme = "hangar-light"  # for now\n\n[keys]\n# None yet\n'
    )
    async with running() as app:
        assert app.app.theme == "hangar-light"


async def test_damage_is_named_and_the_rest_works(world):
    world.cli("Fine")
    put(world.own.workspaces_file, b"rubbish" * 999)
    async with running() as app:
        await app.is_told("workspaces.db: damaged")
        await app.lists("Fine")
        app.app.clear_notifications()
        await app.type("aW")
        await app.press("enter")
        await app.is_told("left untouched")
