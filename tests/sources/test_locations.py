import os
import shutil

import pytest

from copilot_hangar.core.hangar import Hangar
from support.world import World, exchange, put, request, snapshot

CHAT = snapshot(request("Why?"))


def cache_holds(world, text):
    files = (path for path in world.own.cache_folder.rglob("*") if path.is_file())
    return any(text.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    "folder",
    [
        ".config/Code - OSS",
        ".var/app/com.visualstudio.code/config/Code",
        ".var/app/com.vscodium.codium/config/VSCodium",
        "snap/code/current/.config/Code",
        ".local/share/code-server",
        ".vscode-server/data",
        ".vscode-server-insiders/data",
    ],
)
def test_other_installs_of_vscode(world, folder):
    session_id = world.chat(CHAT, user=world.home / folder / "User")
    assert world.ids() == [session_id]


@pytest.mark.parametrize(
    ("variable", "below"), [("VSCODE_PORTABLE", "user-data"), ("VSCODE_APPDATA", "Code")]
)
def test_portable_installs(world, monkeypatch, tmp_path, variable, below):
    monkeypatch.setenv(variable, str(tmp_path / "stick"))
    session_id = world.chat(CHAT, user=tmp_path / "stick" / below / "User")
    assert world.ids() == [session_id]


@pytest.mark.parametrize(
    "folder",
    ["workspaceStorage/no-workspace/chatSessions", "globalStorage/transferredChatSessions"],
)
def test_chats_outside_a_projects_storage(world, folder):
    put(world.user / folder / "chat-1.json", '{"requests": [{"message": "Why?"}]}')
    assert world.ids() == ["chat-1"]


def test_the_clis_flat_logs(world):
    put(world.copilot / "session-state/flat-1.jsonl", exchange("Old"))
    assert world.show("flat-1")["messages"][0]["content"] == "Old"
    world.cli(prompt="Converted", id="flat-1")
    assert world.show("flat-1")["messages"][0]["content"] == "Converted"


@pytest.mark.skipif(os.name == "nt", reason="WSL is Linux")
def test_under_wsl_the_windows_side_is_read_and_its_paths_translated(world, monkeypatch, tmp_path):
    windows = World(tmp_path / "mnt/c/Users/dev")
    user = windows.home / "AppData/Roaming/Code/User"
    windows.chat(CHAT, id="drive", user=user, uri="file:///c%3A/src/Shop%20Front")
    windows.chat(CHAT, id="share", user=user, uri="file://wsl.localhost/Ubuntu/home/x", storage="b")
    windows.cli(id="shell", cwd="D:\\work")
    monkeypatch.setenv("PATH", f"/usr/bin:{windows.home}/AppData/Local/Microsoft/WindowsApps")
    assert world.ids() == []
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    assert {session["id"]: session["folder"] for session in world.sessions()} == {
        "drive": f"{tmp_path}/mnt/c/src/Shop Front",
        "share": "/home/x",
        "shell": f"{tmp_path}/mnt/d/work",
    }


def test_the_config_adds_homes_and_roots(world, tmp_path):
    laptop = World(world.home / "sync/laptop")
    laptop.cli(id="synced")
    laptop.chat(CHAT, id="from-a-mac", user=laptop.home / "Library/Application Support/Code/User")
    world.chat(CHAT, id="portable", user=tmp_path / "User")
    world.configure(f"homes = ['~/sync/laptop']\n[roots]\nvscode = ['{tmp_path / 'User'}']")
    assert sorted(world.ids()) == ["from-a-mac", "portable", "synced"]
    shutil.rmtree(laptop.home)
    assert world.show("synced")["state"] == "unreachable"


class TestExclude:
    @pytest.fixture
    def secret(self, world):
        world.cli("Public", cwd="/src/secretary")
        return world.cli("Takeover", "zebraplan", cwd="/src/secret/deal")

    def test_its_sessions_never_enter_the_cache(self, world, secret):
        world.configure("exclude = ['/src/secret']")
        assert [session["title"] for session in world.sessions("--all")] == ["Public"]
        assert world.json("index")["read"] == 0
        assert cache_holds(world, "Public")
        assert not any(cache_holds(world, text) for text in ("Takeover", "zebraplan", "/deal"))

    def test_excluding_later_empties_the_cache_of_them_and_loses_no_filing(self, world, secret):
        world.file("W", secret)
        long_running = Hangar()
        world.configure("exclude = ['secret']")
        world.run("prune", "--yes")
        long_running.refresh()
        assert world.workspaces() == {"W": 0}
        assert not cache_holds(world, "zebraplan")
        world.configure("")
        assert world.workspaces() == {"W": 1}

    @pytest.mark.parametrize(
        "mistake", ["exclude = ['secret'", "exclude = 'secret'", "exclude = ['[x']"]
    )
    def test_a_mistake_in_the_config_lets_nothing_in(self, world, secret, mistake):
        world.configure("exclude = ['secret']")
        world.run("index")
        world.configure(mistake)
        assert "config.toml" in world.run("index", "--rebuild").stderr
        assert not cache_holds(world, "zebraplan")
