import pytest

from support.reader import reading, row_with, said, shown, spot
from support.screen import running
from support.world import ran

LONG_LINE = "\treturn combine(" + ", ".join(f"argument_{n}" for n in range(20)) + ")"
CODE = f"def run():\n{LONG_LINE}\n\n# trailing spaces  "
PROMPT = "Why is `__init__` *slow*?\n    indented"
ANSWER = f"Try **this**:\n\n```python\n{CODE}\n```\n\nThen run it."
SCRIPT = "python - <<'EOF'\nprint('hi')\nEOF"


@pytest.fixture(autouse=True)
def session(world):
    world.cli("Copy", PROMPT, ANSWER, more=ran(SCRIPT, output="hi\n") + said("It works."))


async def drag(app, start, end):
    await app.pilot.mouse_down(offset=start)
    await app.pilot.hover(offset=end)
    await app.pilot.mouse_up(offset=end)


async def test_each_item_is_copied_exactly_as_it_was_written(clipboard):
    steps = [
        ([], PROMPT),
        (["tab"], ANSWER),
        (["tab"], CODE),
        (["tab", "enter", "tab"], SCRIPT),
        (["enter", "tab"], "hi\n"),
        (["shift+tab"], SCRIPT),
    ]
    async with reading((80, 30)) as app:
        for count, (keys, wanted) in enumerate(steps, 1):
            await app.press(*keys, "y")
            await app.until(lambda count=count: len(clipboard) == count)
            assert clipboard[-1] == wanted
        await app.press("Y")
        await app.until(lambda: clipboard[-1] == f"{ANSWER}\n\nIt works.")


async def test_wrapped_code_keeps_its_indentation_and_marks_the_continuation():
    async with reading((80, 30)) as app:
        row = row_with(app, "return combine(")
        first, second = shown(app)[row : row + 2]
        assert second.index("↪") == first.index("return")


@pytest.mark.parametrize("key", ["y", "ctrl+c"])
async def test_a_selection_is_copied_without_margins_or_wrapping(clipboard, key):
    async with reading((80, 30)) as app:
        await drag(app, spot(app, "run():"), spot(app, "iling spaces"))
        await app.press(key)
        await app.until(lambda: clipboard)
        assert clipboard == [f"run():\n{LONG_LINE}\n\n# trai"]


async def test_a_selection_is_copied_from_the_preview_too(clipboard):
    async with running() as app:
        await app.sees("Then run it.")
        await drag(app, spot(app, "is __init__"), spot(app, "ented"))
        await app.press("ctrl+c")
        await app.until(lambda: clipboard)
        assert clipboard == ["is __init__ slow?\n    inde"]


async def test_a_selection_leaves_out_the_rule_beside_a_heading(clipboard):
    async with reading() as app:
        await drag(app, spot(app, "#1"), spot(app, "is __init__"))
        await app.press("y")
        await app.until(lambda: clipboard)
        assert clipboard[0].strip() == "#1\nWhy i"
