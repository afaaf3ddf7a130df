"""A command answers from the cache while a second process looks for changes."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from support.world import append, exchange, sql

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

# A process of its own, since one that runs tests has threads, and so never forks.
ASK = """
import json
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.progress import no_progress
hangar = Hangar()
def ask():
    {meanwhile}
    return [each.id for each in hangar.search.search("walrus", None, 5).sessions]
report, answer = hangar.upkeep.refresh_beside(ask, no_progress, 5)
print(json.dumps([report.read, answer]))
"""


@pytest.fixture
def walrus(world):
    world.cli("Another")
    session_id = world.cli("Before", "Feed the walrus")
    world.run("index")
    world.run("index")
    return session_id


def early_answer(meanwhile="pass", before=""):
    code = before + ASK.format(meanwhile=meanwhile)
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def found(world, word, **options):
    output, errors = world.spawn("search", word, "--json", **options).communicate()
    assert errors == ""
    return [each["id"] for each in json.loads(output)["sessions"]]


def test_the_early_answer_stands_if_nothing_changed(walrus):
    assert early_answer() == [0, [walrus]]


def test_the_early_answer_is_dropped_if_history_changed(world, walrus):
    append(world.log(walrus), exchange("And the narwhal"))
    assert early_answer() == [1, None]


def test_the_early_answer_is_dropped_if_the_workspaces_changed_meanwhile(walrus):
    assert early_answer("hangar.workspaces.create('Zoo')") == [0, None]


@pytest.mark.parametrize(
    "fault",
    [
        "import os\ndef fork(): raise BlockingIOError\nos.fork = fork",
        "import os\nfork = os.fork\nos.fork = lambda: fork() or os._exit(1)",
    ],
)
def test_without_a_second_process_the_first_one_scans(world, walrus, fault):
    assert early_answer(before=fault) == [0, None]
    append(world.log(walrus), exchange("And the narwhal"))
    assert early_answer(before=fault) == [1, None]


def test_search_finds_a_new_turn(world, walrus):
    append(world.log(walrus), exchange("And the narwhal"))
    assert found(world, "narwhal") == [walrus]


def test_search_leaves_out_a_deleted_session(world, walrus):
    world.delete(walrus)
    assert found(world, "walrus") == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda cache: sql(cache / "catalog.db", "UPDATE sessions SET record = x'00'"),
        lambda cache: [os.truncate(each, 3) for each in cache.glob("text-*/*.term")],
        lambda cache: [shutil.rmtree(each) for each in cache.glob("text-*")],
    ],
)
def test_search_mends_a_damaged_cache(world, walrus, damage):
    damage(world.cache)
    assert found(world, "walrus") == [walrus]


def test_search_works_for_a_caller_that_ignores_its_children(world, walrus):
    def ignore_children():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    assert found(world, "walrus", preexec_fn=ignore_children) == [walrus]


def test_an_error_in_the_query_is_told_once(world, walrus):
    process = world.spawn("search", "walrus", "-w", "Nowhere")
    output, errors = process.communicate()
    assert (process.returncode, output, errors.count("Nowhere")) == (1, "", 1)
