"""A workspace's export holds that workspace's sessions, and no other's."""

import pytest

from copilot_hangar.core.errors import HangarError
from copilot_hangar.core.export.content import ExportTarget
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.progress import no_progress
from support.world import put


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def text_in(folder):
    return "".join(path.read_text("utf-8") for path in folder.iterdir())


@pytest.mark.parametrize("asked", [("", "A"), ("in:A", None)])
def test_a_continuous_export_follows_the_workspace_and_not_its_name(world, out, asked):
    world.file("A", world.cli("Ours"))
    exporter = Hangar().exporter
    scope = exporter.scope(*asked)
    world.run("workspace", "rename", "A", "Renamed")
    world.file("A", world.cli("Theirs"))
    world.run("workspace", "assign", "Renamed", world.cli("Ours too"))
    exporter.export(exporter.select(scope), ExportTarget(out), no_progress)
    assert "Ours too" in text_in(out) and "Theirs" not in text_in(out)
    world.run("workspace", "delete", "Renamed")
    with pytest.raises(HangarError, match="was deleted"):
        exporter.select(scope)


def test_watch_follows_it_for_real(world, out):
    world.configure("export.interval = 0")
    world.file("A", world.cli("Ours"))
    process = world.spawn("export", "--workspace", "A", "--to", str(out), "--watch")
    try:
        assert "Exported 1 session" in process.stdout.readline()
        world.run("workspace", "rename", "A", "Renamed")
        world.file("A", world.cli("Theirs"))
        world.run("workspace", "assign", "Renamed", world.cli("Ours too"))
        next(line for line in process.stdout if "Exported 2 sessions" in line)
    finally:
        process.kill()
        process.communicate()
    assert "Ours too" in text_in(out) and "Theirs" not in text_in(out)


@pytest.mark.parametrize("formats", ["md,json", "json"])
@pytest.mark.parametrize(
    "leaving", ["unassign W abcd-kept --yes", "rule W --folder /src/deal --remove --yes"]
)
@pytest.mark.parametrize("is_kept_elsewhere", [False, True])
def test_a_kept_session_that_is_taken_out_leaves(world, out, formats, leaving, is_kept_elsewhere):
    world.cli("Leaves", id="abcd-kept", cwd="/src/deal")
    world.file("W", world.cli("Stays"))
    world.run("workspace", "rule", "W", "--folder", "/src/deal")
    world.run("workspace", "set", "W", "--keep")
    if is_kept_elsewhere:
        world.file("Other", "abcd-kept")
        world.run("workspace", "set", "Other", "--keep")
    world.delete("abcd-kept")
    world.run("export", "-w", "W", "--to", out, "--format", formats)
    assert "Leaves" in text_in(out)
    world.run("workspace", *leaving.split())
    world.run("export", "-w", "W", "--to", out, "--format", formats)
    assert "Stays" in text_in(out) and "Leaves" not in text_in(out)


@pytest.mark.parametrize("limit", [[], ["-w", "W"]])
def test_the_export_of_a_pruned_session_stays(world, out, limit):
    session_id = world.cli("Pruned")
    world.file("W", session_id, world.cli("Stays"))
    world.run("export", "-w", "W", "--to", out)
    world.delete(session_id)
    world.run("prune", "--yes", *limit)
    world.run("export", "-w", "W", "--to", out)
    assert "Pruned" in text_in(out)


def test_what_a_killed_export_left_is_cleared_away(world, out):
    world.cli()
    draft, users = put(out / ".hangar-x1y2.tmp", "half"), put(out / "notes.tmp", "mine")
    world.run("export", "--to", out)
    assert (draft.exists(), users.exists()) == (False, True)
