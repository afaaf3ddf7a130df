"""What every source must do. A new source joins by adding its sample."""

import random
import shutil

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.sources.registry import SOURCES
from support.damage import corruptions
from support.world import SAMPLES, put

ALL = sorted(path.name for path in SAMPLES.iterdir() if path.is_dir())


@pytest.fixture(params=ALL)
def sample(request, world):
    world.add_sample(request.param)
    (world.home / "expected.json").unlink(missing_ok=True)
    return request.param.split("-")[0]


def longest(world):
    return max(
        (each for each in world.sessions() if each["folder"]), key=lambda each: each["turns"]
    )


def logs(world):
    return [path for path in world.home.rglob("*.jsonl") if "transcripts" not in path.parts]


def test_every_source_has_a_sample():
    assert {name.split("-")[0] for name in ALL} == set(SOURCES)


def test_it_is_listed_found_filed_exported_and_read_once(world, sample, tmp_path):
    session = world.show(longest(world)["id"])
    prompt = next(each["content"] for each in session["messages"] if each["role"] == "user")
    assert {each["source"] for each in world.sessions()} == {sample}
    assert world.json("index")["read"] == 0
    for command in ("search", "recall"):
        assert session["id"] in [each["id"] for each in world.json(command, prompt)["sessions"]]
    world.file("W")
    world.run("workspace", "rule", "W", "--folder", session["folder"])
    assert session["id"] in world.ids("-w", "W")
    world.run("export", "-w", "W", "--to", tmp_path / "out")
    assert prompt in next((tmp_path / "out").glob("chat*.md")).read_text("utf-8")
    assert prompt in world.run("handoff", session["id"]).stdout


def test_its_short_ids_work_and_it_can_be_resumed(world, sample):
    session_id = longest(world)["id"]
    assert world.show(SOURCES[sample].short_id(session_id))["id"] == session_id
    line = world.run("resume", session_id, "--print").stdout
    assert (session_id if SOURCES[sample].resume_command else "vscode://") in line
    hangar = Hangar()
    assert hangar.resumer.clipboard_text(hangar.library().find(session_id)).label != "id"


def test_a_copy_is_kept_and_an_absent_home_is_never_pruned(world, sample):
    kept, other = longest(world)["id"], world.ids()[-1]
    before = world.show(kept)["messages"]
    world.file("Kept", kept)
    world.file("Plain", other)
    world.run("workspace", "set", "Kept", "--keep")
    shutil.rmtree(world.home)
    world.run("index", "--rebuild")
    world.run("prune", "--yes")
    assert world.workspaces() == {"Kept": 1, "Plain": 1}
    assert (world.show(kept)["state"], world.show(kept)["messages"]) == ("kept", before)


def test_it_can_be_turned_off(world, sample):
    world.file("W", world.ids()[0])
    world.configure(f"[sources]\n{sample} = false")
    world.run("prune", "--yes")
    assert world.ids("--all") == []
    assert world.json("doctor")["agents"] == []
    world.configure("")
    assert world.workspaces() == {"W": 1}


def test_rubbish_between_its_records_loses_nothing(world, sample):
    before = [world.show(each)["messages"] for each in world.ids()]
    for path in logs(world):
        first, _, rest = path.read_bytes().partition(b"\n")
        put(
            path,
            b"\xef\xbb\xbf" + first + b"\n" + rest.replace(b"\n", b'\r\n\xff\0{"torn":"cut of'),
        )
    assert [world.show(each)["messages"] for each in world.ids()] == before


def test_no_damage_crashes_a_reader(world, sample):
    chance = random.Random(sample)
    files = [path for path in sorted(world.home.rglob("*")) if path.is_file()]
    originals = {path: path.read_bytes() for path in files}
    for _ in range(4):
        for path, content in originals.items():
            put(path, next(corruptions(content, chance, count=1)))
        report = world.json("doctor")
        assert [each for each in report["files"] if "could not be read (" in each["cause"]] == []
        for session_id in world.ids()[:3]:
            world.run("show", session_id)
