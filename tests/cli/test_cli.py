import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from copilot_hangar import core
from support.world import SHOP, contents, ran


def test_the_json_shape(world):
    session_id = world.cli("Slow cart", more=ran("pytest", 1), repository="a/b", branch="main")
    world.cli(at="2026-01-01T00:00:00Z")
    world.file("Contoso", session_id)
    session = {
        "id": session_id,
        "source": "copilot",
        "title": "Slow cart",
        "state": "ok",
        "live": False,
        "folder": SHOP,
        "repository": "a/b",
        "branch": "main",
        "model": None,
        "createdAt": "2026-03-04T10:00:00Z",
        "updatedAt": "2026-03-04T10:00:00Z",
        "turns": 1,
        "workspaces": ["Contoso"],
    }
    assert world.json("list", "--limit", 1) == {
        "version": 1,
        "sessionCount": 1,
        "total": 2,
        "sessions": [session],
    }
    call = {
        "name": "bash",
        "invocationMessage": "Running pytest",
        "pastTenseMessage": "Ran pytest",
        "isComplete": True,
        "outcome": "failed",
        "command": "pytest",
        "exitCode": 1,
    }
    messages = [
        {"role": "user", "content": "Why?"},
        {"role": "assistant", "content": "Done.", "toolCalls": [call]},
    ]
    assert world.show(session_id) == {**session, "messages": messages}


def test_the_table_is_aligned_whatever_the_script(world):
    world.cli("日本語 🎉")
    world.cli("Plain")
    rows = world.run("list").stdout.splitlines()[1:]
    assert len({cell_len(row[: row.index("shop")]) for row in rows}) == 1


def test_show_prints_the_conversation(world):
    text = world.run("show", world.cli("Slow cart", "Why so slow?", more=ran("make", 2))).stdout
    for part in ("Slow cart", SHOP, "── You ──\nWhy so slow?", "✗ Ran make (exit 2)"):
        assert part in text


def test_escape_codes_never_reach_the_terminal(world):
    session_id = world.cli("\x1b]0;pwned\x07", answer="\x1b[31mred\x1b[0m \x1b[2J\x9b1m \ud83d")
    assert world.show(session_id)["messages"][1]["content"] == "red ␛[2J1m \ufffd"
    assert "␛]0;pwned" in world.run("list").stdout


def test_ids(world):
    world.cli("One", id="abcd1111")
    world.cli("Two", id="abcd2222")
    assert world.show("ABCD1")["title"] == "One"
    ambiguous = world.run("show", "abcd", code=1)
    assert "abcd1111  One" in ambiguous.stderr
    assert "abcd2222  Two" in ambiguous.stderr
    assert ambiguous.stdout == ""
    assert "at least four" in world.run("show", "abc", code=1).stderr
    assert "No session" in world.run("show", "ffff", code=1).stderr


def test_no_match_is_success_and_wrong_usage_is_two(world):
    world.cli()
    assert world.run("list", "zebra").stdout == ""
    assert "--limit" in world.run("list", "--limit", "-1", code=2).stderr
    assert "No such command" in world.run("lsit", code=2).stderr


def test_with_no_history_it_says_where_it_looked(world):
    assert str(world.copilot) in world.run("list").stderr


def test_the_app_needs_a_terminal(world):
    assert "needs a terminal" in world.run(code=1).stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [("theme = ", "using the defaults"), ("theme = 3", "theme"), ("colour = 1", "colour")],
)
def test_a_broken_config_is_one_line(world, config, cause):
    session_id = world.cli()
    world.configure(config)
    listed = world.run("list")
    (line,) = listed.stderr.splitlines()
    assert "config.toml" in line
    assert cause in line
    assert session_id[:7] in listed.stdout


def test_the_demo_touches_nothing_of_the_users(world, tmp_path):
    world.cli("Mine")
    before = contents(tmp_path)
    listed = world.run("--demo", "list", "--json")
    sessions = json.loads(listed.stdout)["sessions"]
    assert {session["source"] for session in sessions} == {"copilot", "vscode"}
    assert "Mine" not in listed.stdout
    assert (listed.stderr, contents(tmp_path)) == ("", before)


def test_a_closed_pipe_is_no_error(world):
    process = world.spawn("show", world.cli(answer="line\n" * 100_000))
    process.stdout.close()
    assert process.stderr.read() == ""
    process.wait()


def test_scripts_do_not_pay_for_the_front_ends(world):
    world.cli()
    world.run("index")
    command = [sys.executable, "-X", "importtime", "-m", "copilot_hangar.cli", "list", "--json"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "click" in loaded
    assert loaded.isdisjoint({"textual", "rich", "mcp", "yaml", "tomlkit", "rapidfuzz", "tantivy"})


def test_the_python_interface(world):
    session_id = world.cli("Slow cart")
    assert core.__all__ == ["HangarError", "list_sessions", "read_session"]
    assert core.list_sessions("cart") == world.sessions()
    assert core.read_session(session_id[:5]) == world.show(session_id)
    with pytest.raises(core.HangarError):
        core.read_session("ffff")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_one_line(world):
    world.cli()
    with open("/dev/full", "w") as full:
        process = world.spawn("list", stdout=full)
    assert (process.communicate()[1], process.returncode) == (
        "hangar: output: No space left on device\n",
        1,
    )
