import os
import shlex
import shutil

import pytest

from copilot_hangar.core.resume.new_windows import in_new_window
from copilot_hangar.core.system.shells import shell_line, users_shell
from support.agents import run_printed_line
from support.presence import dead_pid, waiting
from support.screen import running
from support.terminal import Terminal
from support.world import HANGAR, edited, put, request, snapshot


def test_it_starts_the_agent_in_the_sessions_folder_and_so_does_the_printed_line(
    world, folder, launches
):
    session_id = world.cli(cwd=folder)
    world.run("resume", session_id[:6])
    run_printed_line(world, "resume", session_id, "--print")
    assert launches() == [[folder, f"--resume={session_id}"]] * 2


def test_a_folder_that_is_gone_and_a_live_session_are_mentioned(world, launches):
    session_id = world.cli()
    put(world.log(session_id).with_name(f"inuse.{os.getpid()}.lock"), "")
    errors = world.run("resume", session_id).stderr
    assert ("is gone" in errors, "already open" in errors) == (True, True)
    assert launches()[0][0] == os.getcwd()


def test_a_chat_opens_through_its_link(world, launches):
    world.run("resume", world.chat(snapshot(request("Why?"))))
    assert launches()[0][1].startswith("vscode://file/home/dev/src/shop?session=")


def test_the_config_changes_the_command(world, folder, launches):
    session_id = world.cli(cwd=folder)
    world.configure('[resume]\ncopilot = ["copilot", "-C", "{folder}", "{id}", "{other}"]')
    world.run("resume", session_id)
    assert launches() == [[folder, "-C", folder, session_id, "{other}"]]


@pytest.mark.parametrize("how", ["deleted", "emptied", "elsewhere"])
def test_a_session_with_no_log_here_is_never_launched(world, launches, how):
    session_id = world.cli()
    world.run("index")
    if how == "elsewhere":
        shutil.move(world.copilot, put(world.home / "laptop/x", "").parent)
        world.configure("homes = ['laptop']")
        world.run("index")
    elif how == "emptied":
        put(world.log(session_id), "")
    else:
        world.delete(session_id)
    assert "resume" in world.run("resume", session_id, "--no-refresh", code=1).stderr
    assert launches() == []


@pytest.mark.parametrize("session_id", ["abcd&calc", "abcd%PATH%", "abcd efgh"])
def test_an_id_that_no_agent_writes_is_never_launched(world, launches, session_id):
    world.cli(id=session_id)
    assert "an id that no agent writes" in world.run("resume", "abcd", code=1).stderr
    assert launches() == []


def test_without_the_program_the_command_is_copied(world, monkeypatch, clipboard):
    monkeypatch.setenv("PATH", str(world.home))
    session_id = world.cli()
    assert "not installed" in world.run("resume", session_id, code=1).stderr
    world.run("resume", session_id, "--copy")
    assert clipboard == [f"copilot --resume={session_id}"] * 2


@pytest.mark.parametrize(
    ("shell", "line"),
    [
        ("posix", """cd 'C:\\a b'"'"'s & $x' && copilot --resume=1a"""),
        ("fish", """cd 'C:\\\\a b'"'"'s & $x' && copilot --resume=1a"""),
        (
            "powershell",
            "Set-Location -LiteralPath 'C:\\a b''s & $x'; if ($?) { copilot --resume=1a }",
        ),
        ("cmd", """cd /d "C:\\a b's & $x" && copilot --resume=1a"""),
    ],
)
def test_quoting(shell, line):
    assert shell_line(["copilot", "--resume=1a"], "C:\\a b's & $x", shell) == line


def test_the_users_shell():
    assert [users_shell({"SHELL": each}) for each in ("/bin/zsh", "/usr/bin/pwsh")] == [
        "posix",
        "powershell",
    ]


def test_open_prints_the_latest_few_commands(world):
    ids = [world.cli(at=f"2026-03-0{day}T10:00:00Z") for day in range(1, 8)]
    world.file("W", *ids)
    world.delete(ids[-1])
    printed = world.run("workspace", "open", "W").stdout.splitlines()
    assert printed == [f"copilot --resume={each}" for each in reversed(ids[2:6])]


def test_a_windows_terminal_tab():
    tab = in_new_window(["copilot", "--resume=1"], "C:\\a;b", "x; y", {"WT_SESSION": "1"})
    assert tab == [
        "wt.exe",
        "-w",
        "0",
        "new-tab",
        "--title=x\\; y",
        "-d",
        "C:\\a\\;b",
        "copilot",
        "--resume=1",
    ]


def test_open_makes_tmux_windows(world, folder, launches, terminal):
    ids = [world.cli(title, cwd=folder) for title in ("One", "#{pid};")]
    world.file("W", *ids)
    terminal.start([*HANGAR, "workspace", "open", "W"])
    terminal.until(lambda: len(launches()) == 2)
    assert sorted(launches()) == [[folder, f"--resume={each}"] for each in ids]
    assert terminal.tmux("list-windows", "-F", "#W").splitlines()[1:] == ["One", "#{pid};"]


@pytest.mark.parametrize("who_has_it", ["hangar", "tmux"])
def test_a_window_gets_hangars_copilot_home_and_not_tmuxs(world, stand_in, terminal, who_has_it):
    moved = world.home / "moved"
    if who_has_it == "hangar":
        world.copilot = moved
    session_id = world.cli()
    setting = ["COPILOT_HOME=moved"] if who_has_it == "hangar" else ["-u", "COPILOT_HOME"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(world.home)
        if who_has_it == "tmux":
            patch.setenv("COPILOT_HOME", str(moved))
        terminal.start(["env", *setting, *HANGAR, "resume", session_id, "--window"])
    terminal.sees("The agent is waiting")
    assert stand_in.runs()[0]["home"] == (str(moved) if who_has_it == "hangar" else None)


def test_a_window_stays_to_show_why_its_agent_failed(world, stand_in, terminal):
    stand_in.does("sys.exit('No such model')")
    terminal.start([*HANGAR, "resume", world.cli(), "--window"])
    terminal.sees("exited with code 1")
    assert "No such model" in terminal.text


def test_a_session_of_visual_studio_is_resumed_in_its_own_home(world, stand_in):
    world.copilot = world.home / "AppData/Local/Microsoft/VisualStudio/CopilotCli"
    session_id = world.cli()
    world.run("resume", session_id)
    run_printed_line(world, "resume", session_id, "--print")
    assert [run["home"] for run in stand_in.runs()] == [str(world.copilot)] * 2


def test_the_interrupted_are_reopened_together(world, launches, terminal):
    crashed = [waiting(world, f"Crashed {number}", pid=dead_pid()) for number in range(5)]
    waiting(world, "Still open"), world.cli("Finished")
    commands = sorted(f"copilot --resume={each}" for each in crashed)
    assert sorted(world.run("reopen").stdout.splitlines()) == commands
    terminal.start([*HANGAR, "reopen"])
    terminal.sees("exited 0")
    terminal.until(lambda: sorted(f"copilot {run[1]}" for run in launches()) == commands)


def test_resuming_an_open_session_goes_to_its_pane_and_types_nothing(world, launches, terminal):
    terminal.start(["sh"])
    where = terminal.tmux("new-window", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "cat")
    pane, pid = where.split()
    terminal.tmux("split-window", "-t", pane, "cat")
    session_id = waiting(world, "Asks", pid=int(pid))
    terminal.press(shlex.join([*HANGAR, "resume", session_id]), "Enter")
    terminal.until(lambda: terminal.tmux("display-message", "-p", "#{pane_id}").strip() == pane)
    assert (terminal.text.strip(), launches()) == ("", [])
    told = world.run("resume", session_id).stderr
    assert f"in tmux pane 0:1.0 (process {pid})" in told, "a script cannot be taken there"
    assert len(launches()) == 1


def test_enter_hands_the_terminal_over_and_the_app_comes_back(world, folder, launches, terminal):
    session_id = world.cli("Resume me", cwd=folder)
    terminal.start(HANGAR)
    terminal.sees("1 session")
    terminal.press("Enter")
    terminal.sees("The agent is waiting")
    terminal.press("Enter")
    terminal.sees("Resume me")
    terminal.press("C")
    terminal.until(
        lambda: terminal.tmux("show-buffer").endswith(f"&& copilot --resume={session_id}")
    )
    assert launches() == [[folder, f"--resume={session_id}"]]


def test_a_failed_agents_own_message_stays_until_a_key_is_pressed(world, folder, terminal):
    world.cli("Resume me", cwd=folder)
    world.configure('[resume]\ncopilot = ["sh", "-c", "echo Not logged in >&2; exit 3"]')
    terminal.start(HANGAR)
    terminal.sees("1 session")
    terminal.press("Enter")
    terminal.sees("exited with code 3. Press any key")
    assert "Not logged in" in terminal.text
    terminal.press("x")
    terminal.sees("Resume me")


def test_a_tmux_window_is_named_after_the_topic(world, folder, launches, terminal):
    world.file("W", world.cli(cwd=folder, more=edited("/src/auth.py")))
    terminal.start([*HANGAR, "workspace", "open", "W"])
    terminal.until(launches)
    assert terminal.tmux("list-windows", "-F", "#W").splitlines()[1:] == ["~ edited auth.py"]


async def test_the_app_asks_about_a_live_session_and_copies_commands_for_marked_ones(
    world, clipboard, monkeypatch
):
    monkeypatch.setenv("PATH", str(world.home))
    ids = [world.cli() for _ in range(3)]
    put(world.log(ids[0]).with_name(f"inuse.{os.getpid()}.lock"), "")
    async with running() as app:
        await app.sees("○ idle")
        await app.press("enter")
        await app.sees("is already open")
        await app.press("y")
        await app.is_told("not installed")
        await app.press("j", "space", "space", "o")
        await app.sees("Start 2 agents")
        await app.press("y")
        await app.is_told("the commands")
    assert clipboard[-1].splitlines() == [f"copilot --resume={each}" for each in ids[1:]]


def test_from_outside_tmux_it_attaches_and_inside_it_changes_session(world, launches, terminal):
    terminal.start(["sh"])
    agent = "echo Do you allow it; exec cat"
    pid = terminal.tmux("new-session", "-d", "-s", "agents", "-P", "-F", "#{pane_pid}", agent)
    resume = [*HANGAR, "resume", waiting(world, "Asks", pid=int(pid))]
    outer = Terminal(terminal.tmux("display-message", "-p", "#{socket_path}").strip() + "-outer")
    try:
        outer.start(["env", "-u", "TMUX", *resume])
        outer.sees("Do you allow it")
        terminal.tmux("switch-client", "-t", "$0")
        outer.until(lambda: "Do you allow it" not in outer.text)
        outer.press(shlex.join(resume), "Enter")
        outer.sees("Do you allow it")
    finally:
        outer.tmux("kill-server")
    assert launches() == []
