"""What goes wrong on Windows. Most of it can be asserted anywhere, and only fails there."""

import json
import os
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.sources.parsing.jsonl import open_history
from copilot_hangar.core.system import sqlite
from copilot_hangar.core.system.windows_data import safe_data_folder
from support.world import HANGAR, append, exchange, put

ANY_SCRIPT = "決済エラー Ошибка 🚀"


def piped(*arguments):
    variables = dict(os.environ, PYTHONIOENCODING="cp1252")  # As Windows has it for a pipe.
    return subprocess.run([*HANGAR, *arguments], env=variables, capture_output=True).stdout


def test_redirected_output_is_utf8_and_json_survives_any_code_page(world):
    folder = world.home / "проект"
    folder.mkdir()
    session_id = world.cli(ANY_SCRIPT, ANY_SCRIPT, cwd=str(folder))
    assert ANY_SCRIPT in piped("show", session_id).decode()
    assert "проект" in piped("resume", session_id, "--print").decode()
    assert json.loads(piped("list", "--json").decode("cp437"))["sessions"][0]["title"] == ANY_SCRIPT


def test_a_closed_pipe_is_no_error(world):
    session_id = world.cli(answer="A long line.\n" * 100_000)
    process = world.spawn("show", session_id)
    process.stdout.close()
    assert process.stderr.read() == ""
    process.wait()


@pytest.mark.parametrize("how", ["replace", "delete"])
def test_an_agent_can_replace_or_delete_a_log_that_is_being_read(tmp_path, how):
    log = put(tmp_path / "журнал.jsonl", b"old\n" * 1_000_000)
    with open_history(str(log)) as file:
        assert file.readline() == b"old\n"
        if how == "replace":
            os.replace(put(tmp_path / "draft", b"new\n" * 1_000_000), log)
        else:
            log.unlink()
        try:
            rest = file.read()
        except OSError:
            rest = b""
    assert b"new" not in rest
    assert log.exists() is (how == "replace")


def test_a_refresh_waits_for_a_reader_of_the_cache(world):
    session_id = world.cli()
    world.run("index")
    append(world.log(session_id), exchange("apricot"))
    reader = next(world.cache.glob("text-*/revision")).open("rb")
    threading.Timer(0.7, reader.close).start()
    assert world.run("index").stderr == ""
    assert world.ids("apricot", "--no-refresh") == [session_id]


@pytest.mark.parametrize("how", ["rebuild", "exclude"])
def test_the_cache_is_emptied_while_the_app_has_it_open(world, how):
    world.cli("Stays", "aardvark", cwd="/src/other")
    session_id = world.cli("Goes", "zebraplan")
    app = Hangar()
    app.refresh()
    assert app.search.search("zebraplan", None, 5).total == 1
    with closing(sqlite3.connect(world.cache / "catalog.db")) as held:
        held.execute("SELECT count(*) FROM entries").fetchall()
        if how == "rebuild":
            world.delete(session_id)
            assert world.run("index", "--rebuild").stderr == ""
        else:
            world.configure("exclude = ['shop']")
            assert world.run("index").stderr == ""
    assert len(list(world.cache.glob("text-*"))) == 1
    assert not world.cache_holds("zebraplan")
    assert app.search.search("aardvark", None, 5).total == 1


def test_an_export_goes_on_while_a_viewer_has_a_file_open(world, tmp_path):
    session_id, out = world.cli("Viewed"), tmp_path / "out"
    world.run("export", "--to", out)
    (before,) = out.glob("*viewed*.md")
    append(world.log(session_id), exchange("apricot"))
    with before.open():
        said = world.run("export", "--to", out).stderr
        assert (before.name in said) is before.exists()
    world.run("export", "--to", out)
    (after,) = out.glob("*viewed*.md")
    assert "apricot" in after.read_text("utf-8")


def test_a_folder_is_one_folder_in_any_case_and_keeps_its_spelling(world, tmp_path):
    for folder in (r"C:\src\Shop", r"c:\src\Shop"):
        world.cli(cwd=folder)
    suggested = world.run("workspace", "suggest").stdout
    assert "2 sessions in 1 folder" in suggested
    assert r":\src\Shop" in suggested
    world.run("export", "--to", tmp_path / "out", "--format", "html")
    assert (tmp_path / "out/index.html").read_text("utf-8").count("<h2") == 1
    world.run("workspace", "suggest", "--accept")
    assert world.workspaces() == {"Shop": 2}


@pytest.mark.parametrize("query", ["since:1970-01-01", "since:1960", "before:9999-01-01"])
def test_dates_that_windows_has_no_local_time_for(world, query):
    assert [world.cli()] == world.ids(query)


@pytest.mark.parametrize(
    "place", ["", "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/Local"]
)
def test_data_is_carried_out_of_app_data_once(world, monkeypatch, place):
    app_data = world.home / "AppData/Local"
    assert safe_data_folder(world.home, app_data / "hangar") == world.home / ".hangar"
    earlier = app_data / place / "hangar"
    monkeypatch.setenv("HANGAR_HOME", str(earlier))
    world.file("Contoso", world.cli())
    world.configure("theme = 'hangar-light'")
    monkeypatch.setenv("HANGAR_HOME", str(safe_data_folder(world.home, app_data / "hangar")))
    assert world.own.data_folder == world.home / ".hangar"
    assert (world.workspaces(), Hangar().config.theme) == ({"Contoso": 1}, "hangar-light")
    world.file("Later")
    assert safe_data_folder(world.home, app_data / "hangar") == world.home / ".hangar"
    assert "Later" in world.workspaces()
    assert (earlier / "workspaces.db").exists()


def test_a_database_on_a_share_is_read_with_its_journal_and_without_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_is_on_a_share", lambda path: True)
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as agents:
        agents.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE sessions (id); INSERT INTO sessions VALUES ('only in the journal')"""
        )
        with sqlite.Database(str(tmp_path / "store.db")) as database:
            assert database.select("sessions", ["id"]) == [("only in the journal",)]
