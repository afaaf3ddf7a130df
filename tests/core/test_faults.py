"""Kills, full disks and read-only folders. Set HANGAR_TEST_KILLS for a longer run."""

import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from support.world import HANGAR, append, exchange

KILLS = int(os.environ.get("HANGAR_TEST_KILLS", "6"))
posix_only = pytest.mark.skipif(os.name == "nt", reason="POSIX limits and permissions")

BUSY_PROCESS = """
import itertools, sys
from copilot_hangar.core.hangar import Hangar

hangar = Hangar()
sessions = hangar.library().sessions
print("ready", flush=True)
for number in itertools.count():
    if sys.argv[1] == "refresh":
        hangar.upkeep.rebuild(lambda done, total: None) if number % 2 else hangar.refresh()
    name = f"{sys.argv[2]}-{number}"
    hangar.workspaces.assign(name, sessions[:5], create=True)
    print(name, flush=True)
"""


def test_a_kill_at_any_moment_loses_nothing_that_was_confirmed(world):
    chance = random.Random(1)
    ids = [world.cli(f"Session {number}") for number in range(60)]
    world.file("Kept", *ids[:10])
    world.run("workspace", "set", "Kept", "--keep")
    confirmed = set()
    for number in range(KILLS):
        for session_id in chance.sample(ids, 30):
            append(world.log(session_id), exchange(f"round{number}x"))
        command = [
            sys.executable,
            "-c",
            BUSY_PROCESS,
            ("refresh", "write")[number % 2],
            str(number),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout.readline() == "ready\n"
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
            confirmed |= set(process.stdout.read().split("\n")[:-1])
        assert world.run("index").stderr == ""
        workspaces = world.workspaces()
        assert confirmed <= workspaces.keys()
        assert set(workspaces.values()) <= {5, 10}
        assert sum(session["turns"] for session in world.sessions()) == 60 + 30 * (number + 1)
        assert world.json("search", f"round{number}x")["total"] == 30
    assert all(database["healthy"] for database in world.json("doctor")["databases"])


@posix_only
@pytest.mark.parametrize("room", [0, 33_000])
def test_a_full_disk_is_a_clear_error_and_changes_nothing(world, room):
    import resource

    ids = [world.cli("x" * 250) for _ in range(150)]
    world.file("W")
    process = world.spawn(
        *("workspace", "assign", "W", *ids),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors) == (1, False)
    assert "disk" in errors
    assert world.workspaces() == {"W": 0}


@posix_only
def test_a_read_only_data_folder_can_be_read_but_refuses_changes(world, monkeypatch):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions")
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    monkeypatch.delenv("HANGAR_HOME")
    world.file("Contoso", world.cli())
    world.run("workspace", "create", "Last")
    folder = world.own.data_folder
    for path in [*folder.iterdir(), folder]:
        path.chmod(0o500)

    def run(*arguments):
        return subprocess.run([*as_a_user, *HANGAR, *arguments], capture_output=True, text=True)

    refused, listed = run("workspace", "create", "X"), run("list")
    folder.chmod(0o700)
    assert refused.returncode == 1
    assert refused.stderr.startswith(f"hangar: {world.own.workspaces_file}: ")
    assert ("Contoso" in listed.stdout, listed.stderr) == (True, "")
