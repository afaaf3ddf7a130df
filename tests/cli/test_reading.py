"""Reading a session from the command line: some of its turns, in a pager, or as a hand-off."""

import re

import pytest

from support.reader import turns
from support.world import HANGAR, edited


@pytest.fixture
def nine_turns(world):
    return world.cli("Nine", "Question 1.", more=turns(2, 9))


@pytest.mark.parametrize(
    ("typed", "expected"), [("3", "3"), ("3-5", "345"), ("-2", "12"), ("8-", "89"), ("8-99", "89")]
)
def test_show_prints_a_range_of_turns(world, nine_turns, typed, expected):
    text = world.run("show", nine_turns, "--turns", typed).stdout
    assert re.findall(r"Turn (\d) of 9", text) == re.findall(r"Question (\d)", text) == [*expected]
    messages = world.show(nine_turns, "--turns", typed)["messages"]
    assert [each["content"] for each in messages[::2]] == [f"Question {n}." for n in expected]


@pytest.mark.parametrize(
    ("typed", "code", "cause"),
    [
        ("0", 2, "numbered from 1"),
        ("5-3", 2, "try 3-5"),
        ("3 5", 2, "such as 3-7"),
        ("10", 1, "this session has 9 turns"),
    ],
)
def test_a_wrong_range_is_explained(world, nine_turns, typed, code, cause):
    assert cause in world.run("show", nine_turns, "--turns", typed, code=code).stderr


def test_only_a_terminal_gets_the_pager(world, nine_turns, terminal, monkeypatch):
    monkeypatch.setenv("PAGER", "sed s/^/paged:/")
    assert "paged:" not in world.spawn("show", nine_turns).communicate()[0]
    terminal.start([*HANGAR, "show", nine_turns, "--turns", "9"])
    terminal.sees("paged:Question 9.")
    terminal.sees("exited 0")


def test_a_handoff_keeps_code_as_written_and_closes_what_it_cuts(world):
    code = "```python\ndef f():\n\treturn  1\n```"
    long = "```\n" + "a line of code\n" * 500 + "```"
    brief = world.run("handoff", world.cli("T", f"Fix:\n\n{code}", f"Use:\n{long}")).stdout
    assert f"\n{code}\n" in brief
    kept = brief.count("a line of code")
    assert f"a line of code\n```\n({500 - kept} more lines left out)" in brief


@pytest.mark.parametrize(("count", "is_cut"), [(10, False), (13, True)])
def test_a_handoff_says_when_it_lists_only_some_files(world, count, is_cut):
    edits = b"".join(edited(f"/src/file{number}.py") for number in range(count))
    brief = world.run("handoff", world.cli(more=edits)).stdout
    assert brief.count("/src/file") == 10
    assert ("and 3 more of 13" in brief) == is_cut


@pytest.mark.parametrize(("typed", "meant"), [("serach", "search"), ("workspace lsit", "list")])
def test_a_mistyped_command_gets_a_suggestion(world, typed, meant):
    assert re.search(rf"Did you mean.*'{meant}'", world.run(*typed.split(), code=2).stderr)
