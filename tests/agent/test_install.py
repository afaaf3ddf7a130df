import json
import os
import subprocess

import pytest

from copilot_hangar.agent.install import jsonc
from support.world import contents, put

USERS_FILES = [
    b'{"SECTION": {"notes": {"command": "x"}}}',
    b'{\n\t// Mine\n\t"SECTION": {\n\t\t"notes": {"url": "http://x/*y"}, /* } */\n\t},\n}\n',
    b'\xef\xbb\xbf{\r\n  "SECTION": { // none yet\r\n  },\r\n  "inputs": [1, 2,]\r\n}',
    b'{\n  "other": "caf\xe9"\n}\n',
    b'{"SECTION": {}}',
    b"{}",
    b"// Nothing yet",
    b"",
]


@pytest.fixture
def configs(world):
    world.copilot.mkdir()
    insiders = world.home / ".config/Code - Insiders/User"
    for folder in (world.user / "profiles/abc", insiders):
        folder.mkdir(parents=True)
    editors = [world.user, world.user / "profiles/abc", insiders]
    return {world.copilot / "mcp-config.json": "mcpServers"} | {
        f / "mcp.json": "servers" for f in editors
    }


def test_it_registers_with_every_client_and_uninstall_leaves_no_trace(world, configs):
    before = set(world.home.rglob("*"))
    printed = world.run("install", "--auto-recall").stdout
    for path, section in configs.items():
        entry = json.loads(path.read_text("utf-8"))[section]["hangar"]
        assert (os.path.isabs(entry["command"]), entry["args"][-1]) == (True, "mcp")
        assert entry["type"] == ("stdio" if section == "servers" else "local")
        assert entry["env"] == {"HANGAR_HOME": os.environ["HANGAR_HOME"]}
        assert str(path) in printed
    assert subprocess.check_output([entry["command"], *entry["args"][:-1], "--version"]).startswith(
        b"hangar"
    )
    (instructions,) = world.home.rglob("*.instructions.md")
    assert "applyTo: '**'" in instructions.read_text("utf-8")
    assert len(list(world.home.rglob("history.prompt.md"))) == 3
    assert all(each["installed"] and not each["detail"] for each in world.json("doctor")["agents"])
    world.run("uninstall")
    assert set(world.home.rglob("*")) == before


def test_twice_and_dry_run_change_nothing_and_hooks_need_asking_for(world, configs):
    assert "Would add the server" in world.run("install", "--dry-run").stdout
    assert contents(world.home) == {}
    world.run("install")
    installed = contents(world.home)
    assert not (world.copilot / "hooks").exists()
    assert world.run("install").stdout == "Nothing to change.\n"
    world.run("uninstall", "--dry-run")
    assert contents(world.home) == installed


@pytest.mark.parametrize("template", USERS_FILES)
def test_the_users_file_survives_byte_for_byte(world, configs, template):
    originals = {
        put(p, template.replace(b"SECTION", s.encode())): p.read_bytes() for p, s in configs.items()
    }
    world.run("install")
    for path, original in originals.items():
        edited = path.read_bytes()
        assert jsonc.get(
            edited.decode("latin-1").removeprefix("ï»¿"), [configs[path], "hangar", "args"]
        )
        shared = next((n for n, byte in enumerate(original) if edited[n] != byte), len(original))
        assert edited.endswith(original[shared:])
    world.run("uninstall")
    assert {path: path.read_bytes() for path in originals} == originals


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"a": 1, "hangar": 2}', '{"a": 1}'),
        ('{"a": 1, "hangar": 2, "b": 3}', '{"a": 1, "b": 3}'),
        ('{"a": 1, // note\n "hangar": 2}', '{"a": 1 // note\n }'),
        ('{ // note\n "hangar": 2}', "{ // note\n }"),
    ],
)
def test_an_entry_that_the_user_moved_is_still_removed_cleanly(text, left):
    assert jsonc.remove(text, ["hangar"]) == left


def test_a_moved_installation_is_renewed_and_the_users_additions_stay(world, configs):
    path = put(
        world.user / "mcp.json",
        '{"servers": {"hangar": {"command": "/old/hangar", "args": ["mcp"], "cwd": "/x"}}}',
    )
    assert "another copy of Hangar" in world.run("doctor").stdout
    world.run("install")
    entry = json.loads(path.read_text("utf-8"))["servers"]["hangar"]
    assert (entry["command"] != "/old/hangar", entry["cwd"]) == (True, "/x")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"servers": {', "not valid JSON at line 2"),
        ('{"servers": []}', "not an object"),
        ("[]", "not an object"),
        (
            '{"servers": {"hangar": {"command": "/aircraft-hangar/x", "args": ["mcp"]}}}',
            "another server",
        ),
    ],
)
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_file_that_cannot_be_edited_is_left_alone(world, configs, command, text, cause):
    path = put(world.user / "mcp.json", text)
    errors = world.run(command, code=1).stderr
    assert f"{path}: " in errors
    assert cause in errors
    assert path.read_text("utf-8") == text
    assert (world.copilot / "mcp-config.json").exists() == (command == "install")


def test_the_users_own_prompt_file_and_edits_are_kept(world, configs):
    mine = put(world.user / "prompts/history.prompt.md", "Mine")
    assert "left alone" in world.run("install").stderr
    edited = put(world.copilot / "instructions/hangar.instructions.md", "Edited")
    world.run("uninstall")
    assert (mine.read_text("utf-8"), edited.read_text("utf-8")) == ("Mine", "Edited")


def test_it_warns_about_copilot_workspaces(world, configs):
    put(
        world.copilot / "mcp-config.json",
        '{"mcpServers": {"w": {"args": ["/x/copilot-workspaces/i.js"]}}}',
    )
    assert "same names" in world.run("install").stderr


def test_with_no_agent_it_says_so(world):
    assert "was found" in world.run("install", code=1).stderr


def test_comments_that_the_user_added_around_the_entry_survive(world, configs):
    world.run("install")
    path = world.user / "mcp.json"
    put(
        path,
        path.read_text("utf-8").replace(
            '"servers": {', '"servers": {\n    // "db": {"command": "pg"},'
        ),
    )
    world.run("uninstall")
    assert '// "db"' in path.read_text("utf-8")
    assert jsonc.get(path.read_text("utf-8"), ["servers"]) == {}


def test_uninstall_finds_what_was_installed_under_other_variables(world, monkeypatch):
    (world.home / "other").mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("COPILOT_HOME", str(world.home / "other"))
        world.run("install")
    world.run("uninstall")
    assert contents(world.home) == {}


def test_the_server_is_told_where_the_workspaces_are(world, configs, monkeypatch):
    world.run("install")
    monkeypatch.setenv("XDG_DATA_HOME", str(world.home / "data"))
    assert "other folders" in world.run("doctor").stdout
    assert "Renew the server" in world.run("install").stdout
    assert "XDG_DATA_HOME" in (world.user / "mcp.json").read_text("utf-8")


def older_hooks(world, command="/old/bin/hangar hook prompt"):
    hooks = {"UserPromptSubmit": [{"type": "command", "command": command, "timeout": 5}]}
    return put(world.copilot / "hooks/hangar-vscode.json", json.dumps({"hooks": hooks}))


def test_both_clients_share_one_file_of_hooks(world, configs):
    world.run("install", "--auto-recall")
    assert os.listdir(world.copilot / "hooks") == ["hangar.json"]


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_the_first_releases_second_file_of_hooks_is_tidied_away(world, configs, command):
    older = older_hooks(world)
    assert "run twice" in world.run("doctor").stdout
    assert "Would remove the second copy" in world.run(command, "--dry-run").stdout
    assert older.exists()
    world.run(command)
    assert os.listdir(older.parent) == (["hangar.json"] if command == "install" else [])


def test_an_older_file_with_a_hook_of_the_users_stays(world, configs):
    older = older_hooks(world, "notify-me; /old/bin/hangar hook prompt")
    assert "run twice" in world.run("install").stderr
    assert older.exists()


def test_the_variables_that_move_history_are_passed_on(world, configs, monkeypatch):
    monkeypatch.setenv("OPENCODE_DB", "other.db")  # This starts from OpenCode's own folder.
    monkeypatch.setenv("VSCODE_PORTABLE", "portable")
    world.run("install", "--auto-recall")
    server = json.loads((world.copilot / "mcp-config.json").read_text("utf-8"))["mcpServers"][
        "hangar"
    ]
    hooks = json.loads((world.copilot / "hooks/hangar.json").read_text("utf-8"))["hooks"]
    for variables in (server["env"], hooks["sessionStart"][0]["env"]):
        assert variables["OPENCODE_DB"] == "other.db"
        assert variables["VSCODE_PORTABLE"] == os.path.abspath("portable")
