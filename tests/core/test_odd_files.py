"""Whatever is in the place of one file, the command ends, says why, and does the rest."""

import errno
import os
import sys

import pytest

from copilot_hangar.core.catalog.store import CatalogStore
from copilot_hangar.core.sources.registry import SOURCES
from support.world import put, request, snapshot, sql

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="pipes, and names of any bytes")
NOT_UTF8 = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else ""


def finished(world, *arguments):
    process = world.spawn(*arguments)
    try:
        return process.communicate(timeout=60)
    finally:
        process.kill()


@linux_only
@pytest.mark.parametrize(
    "place",
    [
        ".copilot/session-store.db",
        ".copilot/workspaces.db",
        ".copilot/mcp-config.json",
        ".config/Code/User/globalStorage/github.copilot-chat/session-store.db",
        ".local/share/opencode/opencode.db",
        "../hangar/workspaces.db",
    ],
)
def test_a_named_pipe_is_reported(world, place):
    world.cli("Readable")
    (world.home / place).parent.mkdir(parents=True, exist_ok=True)
    os.mkfifo(world.home / place)
    output, _ = finished(world, "doctor")
    assert "not a regular file" in output
    assert [session["title"] for session in world.sessions()] == ["Readable"]


@linux_only
def test_a_named_pipe_beside_a_database_is_reported(world):
    sql(world.copilot / "session-store.db", "CREATE TABLE sessions (id)")
    os.mkfifo(world.copilot / "session-store.db-journal")
    assert "not a regular file" in finished(world, "list")[1]


@linux_only
def test_a_storage_folder_whose_name_is_not_utf8_is_read(world):
    world.cli("Other source")
    chat = world.chat(snapshot(request("Odd place")) + b"{torn\n", storage=NOT_UTF8)
    assert len(world.ids()) == 2
    assert world.show(chat)["messages"][0]["content"] == "Odd place"
    assert "caf\ufffd" in world.json("doctor")["files"][0]["path"]
    assert world.json("index")["read"] == 0


@linux_only
def test_a_root_whose_path_is_not_utf8_is_named_and_the_rest_is_read(world, monkeypatch):
    world.cli("Readable")
    (world.home / NOT_UTF8).mkdir()
    monkeypatch.setenv("CODEX_HOME", str(world.home / NOT_UTF8))
    listed = world.run("list")
    assert "Readable" in listed.stdout and "not UTF-8" in listed.stderr


@pytest.mark.parametrize("step", ["scan", "read", "annotate"])
def test_a_fault_in_one_source_stops_no_other_and_proves_no_absence(world, monkeypatch, step):
    world.file("W", world.chat(snapshot(request("Hello"))))
    world.cli("Readable")
    monkeypatch.setattr(SOURCES["vscode"], step, lambda *_: 1 / 0)
    assert "ZeroDivisionError" in world.run("index", "--rebuild").stderr
    assert "Readable" in world.run("list").stdout
    assert world.run("prune", "--yes").stdout == "Nothing to prune.\n"


def test_a_full_disk_under_the_cache_falls_back_to_a_temporary_one(world, monkeypatch):
    world.cli("Readable", "aardvark")
    write = CatalogStore.write

    def write_unless_full(store, updates):
        if store.folder == world.cache:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(store, updates)

    monkeypatch.setattr(CatalogStore, "write", write_unless_full)
    found = world.run("search", "aardvark")
    assert "Readable" in found.stdout
    assert f"{world.own.cache_folder}: No space left on device" in found.stderr


def test_a_root_that_is_only_partly_readable_is_no_proof_of_absence(world):
    session_id = world.cli("Filed")
    world.file("W", session_id)
    world.delete(session_id)
    put(world.copilot / "session-store.db", b"rubbish" * 999)
    other_root = world.home / "other"
    (other_root / "session-state").mkdir(parents=True)
    world.configure(f"roots.copilot = ['{other_root}']")
    sql(world.own.workspaces_file, "UPDATE assignments SET root = ''")
    world.run("index", "--rebuild")
    assert [session["state"] for session in world.sessions("-w", "W")] == ["unreachable"]
    (world.copilot / "session-store.db").unlink()
    assert [session["state"] for session in world.sessions("-w", "W")] == ["missing"]
