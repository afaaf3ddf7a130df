"""How text becomes lines, without the app."""

import random
import re

import pytest
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.app import App

from copilot_hangar.core.views.conversation import Position
from copilot_hangar.core.views.paragraphs import paragraphs_of
from copilot_hangar.tui.panes.preview.blocks import template
from copilot_hangar.tui.panes.preview.code import output_blocks
from copilot_hangar.tui.panes.preview.lines import as_written, width_of, wrap_code, wrap_prose
from copilot_hangar.tui.panes.preview.markdown import markdown_blocks
from copilot_hangar.tui.themes import palette_of


def drawn(text, width=40):
    palette = palette_of(App())
    blocks = markdown_blocks(text, template(Position()))
    lines = [line for block in blocks for line in block.render(width, palette)]
    return [("".join(each.text for each in line.margin) + line.text).rstrip() for line in lines]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("```\n\ta\n\n  b  \n```", ["\ta\n\n  b  "]),
        ("1. Do:\n   ```sh\n   if x; then\n     y\n   fi\n   ```", ["if x; then\n  y\nfi"]),
        ("````md\n```js\nx\n```\n````", ["```js\nx\n```"]),
        ("> ~~~\n> quoted\n> ~~~", ["quoted"]),
        ("```py\nnever closed", ["never closed"]),
        ("Use ```inline``` code", []),
    ],
)
def test_code_blocks_are_found_as_they_were_written(text, code):
    assert [each.text for each in paragraphs_of(text) if each.kind == "code"] == code


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# Title\nOne\ntwo\n\nThree", ["Title", "One", "two", "", "Three"]),
        ("- a\n  - b\n\n7. c", ["• a", "  • b", "", "7. c"]),
        ("> said\n> twice", ["│ said", "│ twice"]),
        ("<div>[/x] &amp; ![a]", ["<div>[/x] &amp; ![a]"]),
        ("See [docs](https://a.example/b)", ["See docs (https://a.example/b)"]),
        ("42.", ["42."]),
        ("| a | b |\n|---|---|\n| one | `2` |", ["a    b", "───  ─", "one  2"]),
        ("| a |\n|---|\n| x | extra |", ["| a |", "|---|", "| x | extra |"]),
        ("Log:\n    at main()\n      at run()", ["Log:", "    at main()", "      at run()"]),
    ],
)
def test_markdown_is_drawn_compactly(text, lines):
    assert drawn(text) == lines


def test_no_word_of_any_markdown_is_lost_and_no_line_is_too_wide():
    chance = random.Random(1)
    marks = [
        "\n",
        "\n\n",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n# ",
        "**",
        "`",
        " ",
        "\t",
        "\n    ",
        "\n```\n",
        "語",
        "|",
    ]
    for _ in range(300):
        words = [f"w{number}x" for number in range(chance.randrange(1, 30))]
        text = "".join(f"{chance.choice(marks)} {word} " for word in words)
        lines = drawn(text)
        assert re.findall(r"w\d+x", "".join(lines).replace("↪", "").replace(" ", "")) == words, text
        assert max(map(cell_len, lines)) <= 40, text


def test_deep_nesting_loses_nothing():
    assert "deep" in "".join(drawn("> " * 40 + "deep", width=100))


def test_wrapping_can_be_undone():
    chance = random.Random(2)
    for _ in range(300):
        text = "".join(chance.choices(["a", "word", " ", "  ", "語", "👩‍👩‍👧", "é"], k=60))
        width = chance.randrange(8, 50)
        for lines in (
            wrap_prose([Segment(text)], width),
            wrap_code([Segment(text)], width, Style()),
        ):
            assert as_written([(line, line.text) for line in lines]) == text
            assert all(cell_len(line.text.rstrip()) <= width for line in lines)


def test_no_character_of_a_very_long_line_is_pushed_off_the_screen():
    blocks = list(output_blocks("x" * 5000, True, template(Position())))
    lines = [line for block in blocks for line in block.render(40, palette_of(App()))]
    assert sum(len(line.text) for line in lines) == 5000
    assert max(width_of([*line.margin, *line.segments]) for line in lines) <= 40
