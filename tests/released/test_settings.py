"""Released config keys, and the names and default keys of the app's actions, keep their meaning."""

import re
import time
from statistics import median

import pytest

from copilot_hangar.tui.keys import ACTIONS
from copilot_hangar.tui.stray_words import PAUSE_SECONDS
from support.world import HANGAR, SAMPLES, World, put

from .history import CHAT, write_chat

KEYS = """
    down=down,j  up=up,k  top=g,home  bottom=G,end  page_down=pagedown  page_up=pageup
    filter=/  accept=enter  next_match=]  previous_match=[  sort=s  here=.
    next_pane=tab,right  previous_pane=shift+tab,left  back=escape
    zoom=z  details=t  first_prompts=v  secrets=V
    resume=enter  copy=c  copy_command=C  reopen=o  export=e  handoff=H  copy_markdown=M
    assign=a  unassign=x  mark=space  title=T  note=N  suggest=S  rules=R
    new_workspace=n  rename_workspace=r  delete_workspace=d  keep=K  private=P  prune=p  undo=u
    help=?  palette=ctrl+p  demo=D  quit=q
"""
SOURCES = ("copilot", "vscode", "claude", "codex", "gemini", "opencode")


def test_each_action_keeps_its_name_and_its_keys():
    for name, keys in (each.split("=") for each in KEYS.split()):
        assert set(keys.split(",")) <= set(ACTIONS[name].keys.split(",")), name


def test_no_released_setting_draws_a_warning(world):
    world.cli()
    world.configure(
        "theme = 'hangar-light'\nrerank = false\nhomes = []\nexclude = ['hr-*']\nshell = 'fish'\n"
        "export = {folder = '~/out', formats = ['md', 'json'], interval = 0.5, auto = false}\n"
        "keys = {copy = 'y', down = 'down,ctrl+n'}\n"
        + "".join(f"sources.{name} = true\n" for name in SOURCES)
        + "".join(f"roots.{name} = []\n" for name in SOURCES)
        + "".join(f"resume.{name} = ['run', '{{id}}']\n" for name in SOURCES)
    )
    assert world.run("list").stderr == ""


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_is_turned_off_by_its_name(world, source):
    for sample in SAMPLES.glob(f"{source}*"):
        world.add_sample(sample.name)
    assert source in {each["source"] for each in world.sessions()}
    world.configure(f"[sources]\n{source} = false")
    assert source not in {each["source"] for each in world.sessions()}


@pytest.mark.parametrize(
    "setting",
    [
        "homes = ['~/laptop']",
        "[roots]\ncopilot = ['~/laptop/.copilot']\nvscode = ['~/laptop/.config/Code/User']",
    ],
)
def test_homes_and_roots_add_history(world, setting):
    laptop = World(world.home / "laptop")
    ids = {laptop.cli(), write_chat(laptop)}
    assert world.ids() == []
    world.configure(setting)
    assert set(world.ids()) == ids


def test_exclude_hides_folders(world):
    world.cli(cwd="/srv/hr-pay/2026")
    world.cli(cwd=str(world.home / "secret"))
    shown = world.cli(cwd="/srv/secret")
    world.configure("exclude = ['hr-*', '~/secret']")
    assert world.ids("--all") == [shown]


@pytest.mark.parametrize(
    ("shell", "line"),
    [
        ("posix", r"run 'a\b c'"),
        ("fish", r"run 'a\\b c'"),
        ("powershell", r"run 'a\b c'"),
        ("cmd", r'run "a\b c"'),
    ],
)
def test_shell_chooses_the_quoting(world, shell, line):
    world.configure(rf"shell = '{shell}'" + "\n" + r"resume.copilot = ['run', 'a\b c']")
    printed = world.run("resume", world.cli(cwd=None), "--print").stdout
    assert printed.replace('^"', '"') == f"{line}\n"  # To cmd, the two are the same here.


def test_resume_fills_in_its_placeholders(world):
    world.configure(
        "shell = 'posix'\n[resume]\ncopilot = ['run', '{id}', '{folder}']\n"
        "vscode = ['run', '{link}']"
    )
    session_id = world.cli(cwd=str(world.home))
    printed = world.run("resume", session_id, "--print").stdout
    assert str(world.home) in printed.partition(f"run {session_id} ")[2]
    write_chat(world)
    assert "run 'vscode://" in world.run("resume", CHAT, "--print").stdout


def test_export_has_a_default_folder_and_formats(world):
    world.cli()
    world.configure("[export]\nfolder = '~/out'\nformats = ['json']")
    world.run("export")
    assert [path.suffix for path in (world.home / "out").glob("[!.]*")] == [".json"]


@pytest.mark.parametrize(
    ("setting", "flags", "reranks"),
    [
        ("", [], False),
        ("", ["--rerank"], True),
        ("rerank = true", [], True),
        ("rerank = true", ["--no-rerank"], False),
    ],
)
def test_rerank_asks_for_the_model(world, tmp_path, monkeypatch, setting, flags, reranks):
    put(tmp_path / "extras/sitecustomize.py", "import sys; sys.modules['onnxruntime'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "extras"))
    world.cli(prompt="Deploy it")
    world.cli(prompt="Deploy that")
    world.configure(setting)
    found, errors = world.spawn("recall", "deploy", *flags).communicate()
    assert ("rerank" in errors and not found) is reranks


def test_the_app_follows_keys_and_auto(world, terminal):
    session_id = world.cli("Checkout")
    world.configure("keys.copy = 'ctrl+y,f6'\nexport = {folder = '~/out', auto = true}")
    terminal.start(HANGAR)
    terminal.sees("Checkout")
    terminal.until(lambda: list(world.home.glob("out/*_checkout_*.md")))
    terminal.press("F6")
    terminal.until(lambda: terminal.tmux("show-buffer") == f"/resume {session_id}")


@pytest.mark.parametrize(("theme", "is_light"), [("hangar-light", True), ("hangar-dark", False)])
def test_the_app_follows_the_theme(world, terminal, theme, is_light):
    world.cli("Checkout")
    world.configure(f"theme = '{theme}'")
    terminal.start(["env", "COLORTERM=truecolor", *HANGAR])
    terminal.sees("Checkout")
    reds = re.findall(r"48;2;(\d+);", terminal.tmux("capture-pane", "-p", "-e"))
    assert (median(map(int, reds)) > 127) is is_light


def test_the_keys_that_move_copy_and_file_do_so_in_the_app(world, terminal):
    older = world.cli("Older", "Why so slow?", cwd=None)
    newer = world.cli("Newer", "Why so late?", at="2026-03-05T10:00:00Z", cwd=None)
    terminal.start(HANGAR)
    terminal.sees("Older")

    def copies(text, *keys):
        terminal.tmux("delete-buffer")
        terminal.press(*keys)
        terminal.until(lambda: text in terminal.tmux("show-buffer"))

    def changes(field, value, *keys):
        terminal.press(*keys)
        terminal.until(lambda: world.show(older, "--no-refresh").get(field) == value)

    copies(f"/resume {older}", "j", "c")
    copies(f"/resume {newer}", "k", "c")
    copies(f"copilot --resume={older}", "G", "C")
    copies("Why so late?", "g", "H")
    copies("Why so slow?", "/older", "Enter", "M")
    time.sleep(PAUSE_SECONDS)  # Without a pause, M N A would be taken for a stray word.
    changes("note", "Ask Bo", "N", "Ask Bo", "Enter")
    changes("workspaces", ["Infra"], "a", "Infra", "Enter")
    changes("workspaces", [], "u")
    terminal.press("q")
    terminal.sees("exited 0")
