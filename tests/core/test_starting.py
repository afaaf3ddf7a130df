"""`hangar new` and `hangar fork`."""

import json
import os
import shlex
import time

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.errors import HangarError
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.resume.commands import ResumeCommand
from copilot_hangar.core.resume.launching import Launcher
from copilot_hangar.core.sources.base import Home
from support.agents import run_printed_line
from support.presence import lock
from support.world import HANGAR, append, event, lines, put, request, snapshot

PROMPT = "--why does \"it\" cost $5 {name};\nand 'more'"


def chosen_id(arguments):
    return next(each for each in arguments if each.startswith("--session-id=")).partition("=")[2]


def printed(world, *arguments):
    return shlex.split(world.run(*arguments, "--print").stdout)


def test_it_is_filed_before_the_agent_runs(world, folder, stand_in, tmp_path):
    world.file("Shop")
    listing, seen = [*HANGAR, "list", "-w", "Shop", "--json"], tmp_path / "seen.json"
    stand_in.does(f"import subprocess; subprocess.run({listing}, stdout=open({str(seen)!r}, 'w'))")
    world.run("new", "-w", "shop", "--name", "Tax #1", "--folder", folder, "--", PROMPT)
    (run,) = stand_in.runs()
    assert (run["folder"], run["arguments"][1:]) == (
        folder,
        ["--name=Tax #1", f"--interactive={PROMPT}"],
    )
    (filed,) = json.loads(seen.read_text("utf-8"))["sessions"]
    assert (filed["id"], filed["title"]) == (chosen_id(run["arguments"]), "Tax #1")


def test_it_is_private_from_its_first_prompt(world):
    earlier = world.cli("Salaries")
    world.file("HR", earlier)
    world.run("workspace", "set", "HR", "--private")
    session_id = chosen_id(printed(world, "new", "-w", "HR"))
    assert [each.id for each in Hangar().access_for(Caller(session_id)).past] == [earlier]
    world.cli(id=session_id, prompt="Who earns most?")
    assert set(world.ids("-w", "HR")) == {earlier, session_id}
    assert Hangar().access_for(Caller("someone-else")).past == []


@pytest.mark.parametrize("left", ["nothing", "a folder", "a folder, since deleted"])
def test_one_that_never_gets_a_prompt_leaves_nothing(world, monkeypatch, left):
    world.cli("Other")
    world.file("W")
    session_id = chosen_id(printed(world, "new", "-w", "W"))
    if left != "nothing":
        put(world.log(session_id).with_name("workspace.yaml"), f"id: {session_id}\n")
        held = lock(world, session_id)
        assert world.ids("-w", "W") == [session_id]
        held.unlink()
        assert world.ids("-w", "W") == []
    if left.endswith("deleted"):
        world.delete(session_id)
    later = time.time() + 3 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert (world.ids("is:missing"), world.workspaces()) == ([], {"W": 0})
    world.cli(id=session_id)
    assert world.ids("-w", "W") == [session_id], "a late prompt still finds it filed"
    world.delete(session_id)
    assert world.ids("is:missing") == [session_id]


def test_it_starts_here_unless_the_workspace_works_elsewhere(
    world, tmp_path, launches, monkeypatch
):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    places = {"old": "2026-01-01T00:00:00Z", "new": "2026-02-01T00:00:00Z", "gone": "2026-03-01"}
    world.file("W", *(world.cli(cwd=str(tmp_path / name), at=at) for name, at in places.items()))
    world.run("new")
    world.run("new", "-w", "W")
    monkeypatch.chdir(tmp_path / "old")
    world.run("new", "-w", "W")
    assert [run[0] for run in launches()] == [str(tmp_path / each) for each in ("", "new", "old")]
    assert len(launches()[0]) == 2, "no name and no prompt"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-w", "W", "--folder", "nowhere"], "no folder"),
        (["-w", "W", "--folder", ""], "no folder"),
        (["-w", "Wrong"], 'no workspace named "Wrong"'),
        (["-w", "", "--folder", "."], "no workspace named"),
        (["-w", "W", "--source", "vscode"], "only copilot, claude"),
        (["-w", "W", "--source", "gemini"], "turned off"),
        (["-w", "W", "--source", "claude"], "not installed"),
        (["-w", "W", "--window"], "needs tmux"),
    ],
)
def test_bad_input_files_and_starts_nothing(
    world, launches, tmp_path, monkeypatch, arguments, cause
):
    world.file("W")
    world.configure("[sources]\ngemini = false")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (program,) = tmp_path.glob("bin/claude*")
    program.rename(tmp_path / program.name)
    assert cause in world.run("new", *arguments, code=1).stderr
    assert (launches(), Hangar().library().snapshot.assignments) == ([], ())


def test_an_agent_that_fails_at_once_leaves_nothing_filed(world, stand_in):
    world.file("W")
    stand_in.does("sys.exit(3)")
    world.run("new", "-w", "W", code=1)
    assert Hangar().library().snapshot.assignments == ()


def test_an_agent_that_takes_no_id_depends_on_a_rule(world, launches, tmp_path):
    world.file("W")
    world.run("workspace", "set", "W", "--private")
    told = world.run("new", "-w", "W", "--source", "codex", "resume").stderr
    assert ("no rule will file" in told, "not private" in told) == (True, True)
    world.run("workspace", "rule", "W", "--folder", tmp_path)
    assert world.run("new", "-w", "W", "--source", "codex").stderr == ""
    assert [run[1:] for run in launches()] == [["--", "resume"], []]
    assert world.workspaces() == {"W": 0}


def test_a_batch_file_is_given_nothing_that_cmd_would_run(tmp_path):
    program = put(tmp_path / "copilot.cmd", "")
    program.chmod(0o755)
    launcher = Launcher(Home(tmp_path), is_demo=False)
    launcher.check(ResumeCommand([str(program), "--name=Plain, isn't it?"]), lambda *_: 0)
    with pytest.raises(HangarError, match="batch file"):
        launcher.check(ResumeCommand([str(program), '--name=" & calc']), lambda *_: 0)


def forked(world, parent, origin=None):
    """What Copilot CLI writes on `/fork`."""
    fork_id, said = world.new_id(), f"Forked from {origin or parent} as something."
    put(world.log(fork_id), world.log(parent).read_bytes())
    append(world.log(fork_id), lines(event("session.info", infoType="fork", message=said)))
    return fork_id


def test_a_fork_joins_its_parents_workspaces_and_earlier_forks_do_not(world, folder, launches):
    parent = world.cli("Parent", cwd=folder)
    earlier = forked(world, parent)
    world.file("Assigned", parent), world.file("Other")
    world.run("fork", parent[:6], "--name", "Second\ntry")
    assert launches() == [[folder, f"--resume={parent}", "--interactive=/fork Second try"]]
    world.cli("Unrelated", "Something else")
    fork = forked(world, parent)
    assert set(world.ids("-w", "Assigned")) == {parent, fork}
    by_hand = forked(world, parent)
    assert [world.show(each)["workspaces"] for each in (earlier, by_hand)] == [[], []]


def test_two_forks_of_a_fork_are_both_filed(world):
    child = forked(world, world.cli("Grandparent"))
    world.file("W", child)
    assert printed(world, "fork", child)[-1] == "--interactive=/fork"
    printed(world, "fork", child)
    forks = {forked(world, child), forked(world, child)}
    assert set(world.ids("-w", "W")) == {child, *forks}


@pytest.mark.parametrize(
    ("sample", "command"),
    [
        ("claude-code-2.1.358", "claude --resume {} --fork-session --session-id="),
        ("codex-0.177.3", "codex fork {}"),
        ("opencode-1.19.5", "opencode -s {} --fork"),
    ],
)
def test_other_agents_use_their_own_fork(world, sample, command):
    world.add_sample(sample)
    parent = world.ids()[0]
    assert " ".join(printed(world, "fork", parent)).startswith(command.format(parent))


def test_what_cannot_be_forked_is_not_started(world, launches):
    chat, gone = world.chat(snapshot(request("Why?"))), world.cli()
    world.file("W", chat, gone)
    world.delete(gone)
    assert "has no fork" in world.run("fork", chat, code=1).stderr
    assert "has no log" in world.run("fork", gone, code=1).stderr
    assert (launches(), Hangar().library().snapshot.awaited_forks) == ([], ())


def test_the_printed_line_starts_the_same(world, folder, launches):
    typed = prompt = PROMPT
    if os.name == "nt":
        typed = PROMPT.replace('"', "")  # Wine 8's cmd takes an escaped ^" for a quotation mark.
        prompt = typed.replace("\n", " ")
    run_printed_line(world, "new", "--folder", folder, "--print", "--", typed)
    assert [(run[0], run[2]) for run in launches()] == [(folder, f"--interactive={prompt}")]
