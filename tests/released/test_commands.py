"""Released commands and flags are still there, and still do what they did."""

import json
import re
import subprocess

import pytest

from support.world import SHOP, contents, exchange, put

from .history import ANSWERED, ASKED, write_cli_session
from .stored import SECRET

WORKSPACE, YES = "-w,--workspace=", "-y,--yes"
# Spellings of one flag are joined by commas, and `=` marks one that takes a value.
FLAGS = {
    "": "--demo --no-refresh --version",
    "list": f"{WORKSPACE} --all --limit= --sort= --json --no-refresh",
    "search": f"{WORKSPACE} --limit= --json --no-refresh",
    "recall": f"{WORKSPACE} --limit= --rerank --no-rerank --json --no-refresh",
    "show": "--json --no-redact --no-refresh",
    "resume": "--print --copy --no-refresh",
    "handoff": "--no-refresh",
    "label": "--title= --note= --no-refresh",
    "workspace": "",
    "workspace list": "--json --no-refresh",
    "workspace show": "--json --no-refresh",
    "workspace create": "--no-refresh",
    "workspace rename": "--no-refresh",
    "workspace delete": f"{YES} --no-refresh",
    "workspace assign": "--no-refresh",
    "workspace unassign": f"{YES} --no-refresh",
    "workspace rule": f"--folder= --repo= --branch= --remove {YES} --no-refresh",
    "workspace suggest": "--accept --no-refresh",
    "workspace open": "--limit= --no-refresh",
    "workspace set": f"--keep --no-keep --private --no-private {YES} --no-refresh",
    "export": f"--to= {WORKSPACE} --format= --watch --no-redact --no-refresh",
    "prune": f"{WORKSPACE} {YES} --no-refresh",
    "index": "--rebuild --json",
    "doctor": "--json --no-refresh",
    "install": "--auto-recall --dry-run",
    "uninstall": "--dry-run",
    "completion": "",
    "mcp": "",
    "hook": "",
}


def flags_in(help_text):
    """Each flag in the form of `FLAGS`, both with and without its short spelling."""
    flags = set()
    for short, names, value in re.findall(
        r"(?m)^  (?:(-\w), )?(--[\w-]+(?: / --[\w-]+)?)( \S+)?", help_text
    ):
        for name in names.split(" / "):
            long = f"{name}=" if value else name
            flags |= {long, f"{short},{long}"}
    return flags


def found(world, *arguments):
    return [session["id"] for session in world.json(*arguments)["sessions"]]


@pytest.mark.parametrize("command", FLAGS)
def test_each_command_has_its_flags(world, command):
    offered = flags_in(world.run(*command.split(), "-h").stdout)
    assert {"-h,--help", *FLAGS[command].split()} - offered == set()


def test_exit_codes_and_streams(world):
    world.cli()
    assert world.run("search", "nothing-like-it").stdout == ""
    failure = world.run("show", "ffff", code=1)
    assert (failure.stdout, "ffff" in failure.stderr) == ("", True)
    for usage in (["show"], ["list", "--nonsense"], ["list", "--sort", "nonsense"], ["nonsense"]):
        assert world.run(*usage, code=2).stdout == ""
    assert re.fullmatch(r"hangar \d+\.\d+\S*\n", world.run("--version").stdout)


def test_the_default_limits(world):
    ids = [world.cli(f"Job {n}", f"Why is deploy {n} slow?", cwd=None) for n in range(25)]
    world.file("All of them", *ids)
    for command, default in (("list", 25), ("search", 20), ("recall", 5)):
        assert len(found(world, command, "deploy")) == default
        assert len(found(world, command, "deploy", "--limit", 7)) == 7
    assert world.run("workspace", "open", "All of them").stdout.count("--resume=") == 4
    assert (
        world.run("workspace", "open", "All of them", "--limit", 2).stdout.count("--resume=") == 2
    )


def test_the_orders(world):
    def session(title, created, *later):
        more = b"".join(exchange("And?", at=f"2026-03-0{day}T10:00:00Z") for day in later)
        return world.cli(title, at=f"2026-03-0{created}T10:00:00Z", more=more)

    a, b, c = session("a", 2, 3, 4), session("B", 1, 9), session("c", 5)
    assert world.ids() == world.ids("--sort", "recent") == [b, c, a]
    assert world.ids("--sort", "created") == [c, a, b]
    assert world.ids("--sort", "title") == [a, b, c]
    longest = session("d", 1, 1, 1, 1, 1)
    assert world.ids("--sort", "length") == [longest, a, b, c]


@pytest.mark.parametrize("command", ["list", "search", "recall"])
def test_a_workspace_narrows_the_results(world, command):
    inside, _ = world.cli(prompt="Deploy it"), world.cli(prompt="Deploy that")
    world.file("Contoso", inside)
    assert found(world, command, "deploy", "-w", "contoso") == [inside]


@pytest.mark.parametrize(
    "query",
    [
        *("leeway negative", '"expire early"', "-postgres", "in:Contoso", "repo:contoso"),
        *("branch:ma*", "model:gpt", "dir:shop", "file:auth.py", "before:2026-03-20"),
        *("-since:2026-03-20", "-is:unassigned", "source:copilot leeway"),
    ],
)
def test_the_query_language(world, query):
    wanted = write_cli_session(world)
    world.cli("Other", "Will postgres expire?", at="2026-04-01T10:00:00Z", cwd="/srv/other")
    world.file("Contoso", wanted)
    assert world.ids(query) == [wanted]


def test_no_refresh_uses_the_cache_as_it_is(world):
    first = world.cli()
    world.run("index")
    world.cli()
    assert world.ids("--no-refresh") == found(world, "--no-refresh", "list") == [first]
    assert len(world.ids()) == 2


def test_the_demo_leaves_the_real_history_out(world):
    real = world.cli()
    demo = found(world, "--demo", "list")
    assert demo
    assert real not in demo


def test_show_and_handoff_print_the_conversation(world):
    prefix = write_cli_session(world)[:4]
    for command in ("show", "handoff"):
        assert ASKED in world.run(command, prefix).stdout
    assert ANSWERED in world.run("show", prefix).stdout


def test_secrets_are_redacted_unless_asked_for(world, tmp_path):
    session_id = world.cli(prompt=f"Is {SECRET} valid?")
    for flags, shows in (([], False), (["--no-redact"], True)):
        assert (SECRET in world.run("show", session_id, *flags).stdout) is shows
        world.run("export", "--to", tmp_path / str(shows), *flags)
        exported = [path.read_text("utf-8") for path in (tmp_path / str(shows)).glob("[!.]*")]
        assert {SECRET in text for text in exported} == {shows}


def test_resume_prints_or_copies_the_command(world, clipboard):
    session_id = world.cli(cwd=None)
    line = f"copilot --resume={session_id}"
    assert (world.run("resume", session_id, "--print").stdout, clipboard) == (f"{line}\n", [])
    world.run("resume", session_id, "--copy")
    assert clipboard == [line]


def test_labels_are_set_and_removed(world):
    session_id = world.cli("Its own")
    world.run("label", session_id, "--title", "Mine", "--note", "Ask Zoë")
    assert (world.show(session_id)["title"], world.show(session_id)["note"]) == ("Mine", "Ask Zoë")
    world.run("label", session_id, "--title", "", "--note", "")
    assert world.show(session_id)["title"] == "Its own"
    assert "note" not in world.show(session_id)


def test_a_workspace_from_creation_to_deletion(world):
    one, other = world.cli(), world.cli()
    world.file("Old", one, other)
    world.run("workspace", "create", "old", code=1)
    world.run("workspace", "rename", "Old", "New")
    world.run("workspace", "unassign", "New", other)
    assert found(world, "workspace", "show", "New") == [one]
    world.run("workspace", "delete", "New")
    assert (world.workspaces(), len(world.ids())) == ({}, 2)


@pytest.mark.parametrize(
    "rule", [("--folder", "/home/*/src"), ("--repo", "contoso/*"), ("--branch", "ma*")]
)
def test_rules_are_added_and_removed(world, rule):
    wanted = write_cli_session(world)
    world.cli(cwd="/srv/other", repository="fabrikam/site", branch="fix")
    world.file("W")
    world.run("workspace", "rule", "W", *rule)
    assert world.ids("-w", "W") == [wanted]
    world.run("workspace", "rule", "W", *rule, "--remove")
    assert world.ids("-w", "W") == []


def test_suggestions_are_created_only_when_accepted(world):
    for _ in range(5):
        world.cli(repository="contoso/shop")
    assert "contoso" in world.run("workspace", "suggest").stdout.lower()
    assert world.workspaces() == {}
    world.run("workspace", "suggest", "--accept")
    assert list(world.workspaces().values()) == [5]


@pytest.mark.parametrize(
    "change",
    [
        ("delete", "W"),
        ("unassign", "W", "only"),
        ("set", "W", "--no-keep"),
        ("rule", "W", "--folder", SHOP, "--remove"),
    ],
)
def test_an_only_copy_is_dropped_only_with_yes(world, change):
    world.cli(id="only")
    world.file("W")
    world.run("workspace", "rule", "W", "--folder", SHOP)
    world.run("workspace", "set", "W", "--keep")
    world.delete("only")
    world.run("workspace", *change, code=1)
    assert world.ids("is:kept") == ["only"]
    world.run("workspace", *change, "-y")
    assert world.ids("is:kept") == []


def test_missing_sessions_are_listed_with_all_and_pruned_with_yes(world):
    here, first, second = world.cli(), world.cli(), world.cli()
    world.file("A", first)
    world.file("B", second)
    world.delete(first)
    world.delete(second)
    world.run("prune")
    assert (world.ids(), set(world.ids("--all"))) == ([here], {here, first, second})
    world.run("prune", "-w", "A", "-y")
    assert world.workspaces() == {"A": 0, "B": 1}
    world.run("prune", "--yes")
    assert world.ids("--all") == [here]


@pytest.mark.parametrize(
    ("flags", "suffixes"),
    [
        ([], [".json", ".md", ".md"]),
        (["--format", "md,json"], [".json", ".md", ".md"]),
        (["--format", "md"], [".md", ".md"]),
        (["--format", "json"], [".json"]),
    ],
)
def test_the_export_formats_and_file_names(world, tmp_path, flags, suffixes):
    write_cli_session(world)
    world.run("export", "--to", tmp_path / "out", *flags)
    files = list((tmp_path / "out").glob("[!.]*"))
    assert sorted(path.suffix for path in files) == suffixes
    named = r"chat_history_\d{4}(-\d\d){5}|2026-03-04-10-00-00_fix-token-expiry_[0-9a-f]{12}"
    assert [path.name for path in files if not re.fullmatch(named, path.stem)] == []


@pytest.mark.parametrize("selection", [["-w", "Contoso"], ["leeway"]])
def test_an_export_takes_a_workspace_or_a_query(world, tmp_path, selection):
    wanted = write_cli_session(world)
    world.cli()
    world.file("Contoso", wanted)
    world.run("export", "--to", tmp_path / "out", *selection)
    (combined,) = (tmp_path / "out").glob("chat_history_*.json")
    assert [each["id"] for each in json.loads(combined.read_bytes())["sessions"]] == [wanted]


def test_a_watching_export_goes_on(world, tmp_path):
    world.cli("First")
    world.configure("[export]\ninterval = 0")
    arguments = ("export", "--to", str(tmp_path / "out"), "--watch")
    with world.spawn(*arguments, stderr=subprocess.DEVNULL) as process:
        try:
            assert "1 session" in process.stdout.readline()
            world.cli("Second")
            assert "2 sessions" in process.stdout.readline()
        finally:
            process.kill()


def test_install_and_uninstall(world):
    settings, hooks = world.copilot / "mcp-config.json", world.copilot / "hooks/hangar.json"
    put(settings, "{}")

    def changes_nothing(*arguments):
        before = contents(world.home)
        world.run(*arguments)
        return contents(world.home) == before

    assert changes_nothing("install", "--auto-recall", "--dry-run")
    world.run("install")
    assert json.loads(settings.read_bytes())["mcpServers"]["hangar"]["args"][-1] == "mcp"
    assert not hooks.exists()
    world.run("install", "--auto-recall")
    assert {"sessionStart", "userPromptSubmitted"} <= json.loads(hooks.read_bytes())["hooks"].keys()
    assert changes_nothing("uninstall", "--dry-run")
    world.run("uninstall")
    assert (json.loads(settings.read_bytes()), hooks.exists()) == ({}, False)


@pytest.mark.parametrize(
    ("shell", "sign"), [("bash", "COMPREPLY"), ("zsh", "compdef"), ("fish", "--command hangar")]
)
def test_completion_scripts(world, shell, sign):
    assert sign in world.run("completion", shell).stdout
