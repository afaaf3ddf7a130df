import json

import pytest

from copilot_hangar.core.hangar import Hangar
from support.world import lines, put, request, snapshot

CHAT = snapshot(request("Why?"), customTitle="Slow cart")
CHAT_URI = "vscode-chat-session%3A%2F%2Flocal%2FY2hhdC0x"


def pointer(session_id):
    hangar = Hangar()
    hangar.refresh()
    return hangar.resumer.clipboard_text(hangar.library().find(session_id))


@pytest.mark.parametrize("edition", ["Code", "Code - Insiders", "VSCodium"])
@pytest.mark.parametrize("system", [".config", "Library/Application Support", "AppData/Roaming"])
def test_every_edition_on_every_system(world, system, edition):
    session_id = world.chat(CHAT, user=world.home / system / edition / "User")
    assert world.ids() == [session_id]


@pytest.mark.parametrize("variable", ["XDG_CONFIG_HOME", "APPDATA"])
def test_variables_move_it(world, monkeypatch, tmp_path, variable):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    session_id = world.chat(CHAT, user=tmp_path / "moved/Code/User")
    assert world.ids() == [session_id]


@pytest.mark.parametrize(
    ("uri", "folder", "link"),
    [
        ("file:///src/caf%C3%A9%20x", "/src/café x", "vscode://file/src/caf%C3%A9%20x"),
        ("file:///c%3A/src/x", "c:\\src\\x", "vscode://file/c:/src/x"),
        ("file://server/share/x", "\\\\server\\share\\x", "vscode://file//server/share/x"),
        (
            "vscode-remote://wsl%2Bubuntu/home/x",
            "/home/x",
            "vscode://vscode-remote/wsl+ubuntu/home/x",
        ),
    ],
)
def test_folders_and_links(world, uri, folder, link):
    world.chat(CHAT, id="chat-1", uri=uri)
    assert world.show("chat-1")["folder"] == folder
    assert pointer("chat-1").text == f"{link}?session={CHAT_URI}"


def test_a_link_opens_the_edition_that_has_the_chat(world):
    world.chat(CHAT, id="chat-1", user=world.home / ".config/Code - Insiders/User")
    assert pointer("chat-1").text.startswith("vscode-insiders://file/")


@pytest.mark.parametrize(
    ("session_id", "window"),
    [
        ("828ff22c", "a window with no folder"),
        ("6a1f00cf", "beehive"),
    ],
)
def test_without_a_folder_the_id_is_copied_with_directions(world, session_id, window):
    world.add_sample("vscode-1.139")
    copied = pointer(session_id)
    assert copied.text.startswith(session_id)
    assert window in copied.advice


def test_the_copy_with_the_latest_message_wins_across_editions(world):
    later = request("And then?", at="2026-03-05T10:00:00Z")
    world.chat(snapshot(later), id="chat-1", user=world.home / ".config/VSCodium/User")
    world.chat(snapshot(request("One"), request("Two")), id="chat-1")
    assert [each["content"] for each in world.show("chat-1")["messages"]] == ["And then?", "Done."]


def test_only_what_the_user_sees_and_typed_counts(world):
    session_id = world.chat(
        snapshot(
            request("Typed", "One."),
            request("Wake up", "Two.", isSystemInitiated=True),
            request("Undone", "No.", shouldBeRemovedOnSend={"requestId": "r"}),
            request("Partly undone", "Three.", shouldBeRemovedOnSend={"afterUndoStop": "s"}),
            pendingRequests=[request("Queued")],
        )
    )
    contents = [each["content"] for each in world.show(session_id)["messages"]]
    assert contents == ["Typed", "One.\n\nTwo.", "Partly undone", "Three."]


def test_a_fork_named_after_a_prompt_is_unnamed(world):
    session_id = world.chat(
        snapshot(request("my key is hunter2"), customTitle="Forked: my key is hunter2")
    )
    assert world.show(session_id)["title"] == "(unnamed 0001abc)"


def test_an_edit_with_no_tool_call_is_still_recorded(world):
    edit = {"kind": "textEditGroup", "uri": {"scheme": "file", "path": "/src/a.py"}}
    session_id = world.chat(snapshot(request("Fix", response=[edit])))
    (call,) = world.show(session_id)["messages"][1]["toolCalls"]
    assert (call["pastTenseMessage"], call["files"]) == ("Edited /src/a.py", ["/src/a.py"])


def test_a_log_that_was_rewritten_shorter_is_replayed_whole(world):
    grown = CHAT + lines({"kind": 2, "k": ["requests"], "v": [request("More")]})
    world.chat(grown, id="chat-1")
    assert world.sessions()[0]["turns"] == 2
    world.chat(CHAT, id="chat-1")
    assert world.sessions()[0]["turns"] == 1


def test_a_damaged_workspace_file_costs_only_the_folder_until_it_is_mended(world):
    world.chat(CHAT)
    path = put(world.user / "workspaceStorage/a1/workspace.json", "{")
    assert "workspace.json" in world.run("list").stderr
    assert world.sessions()[0]["folder"] is None
    put(path, json.dumps({"folder": "file:///src/x"}))
    assert world.sessions()[0]["folder"] == "/src/x"


@pytest.mark.parametrize("timestamp", [1772618400000, 1772618400, "2026-03-04T10:00:00Z"])
def test_times_in_any_unit(world, timestamp):
    session_id = world.chat(snapshot(request("Why?", timestamp=timestamp)))
    assert world.show(session_id)["updatedAt"] == "2026-03-04T10:00:00Z"
