"""Whatever is intact in a file is shown, whatever surrounds it."""

import io
import json
import random
import sqlite3
from contextlib import closing

import pytest
from msgspec import Struct

from copilot_hangar.core.sources.parsing import jsonl
from copilot_hangar.core.sources.parsing.jsonl import Damage, LineReader
from support import cases
from support.damage import corruptions, read_every_way
from support.screen import running
from support.world import SAMPLES, event, exchange, lines, put, request, snapshot

LOGS = sorted(SAMPLES.rglob("*.jsonl"))
FIRST, SECOND = exchange("Café one?", "First."), exchange("Two?", "Second.")


@pytest.mark.parametrize("build", cases.CASES, ids=lambda build: build.__name__)
def test_reported_cases(world, build):
    wanted = build(world.home)
    output = world.run("show", cases.ID, "--json").stdout
    assert [text for text in wanted.pop("has", []) if text not in output] == []
    assert [text for text in wanted.pop("lacks", []) if text in output] == []
    (session,) = json.loads(output)["sessions"]
    assert {field: session[field] for field in wanted} == wanted


def unescaped(content):
    return content.decode().replace("\\u00e9", "é")


@pytest.mark.parametrize(
    "saved",
    [
        lambda log: log.replace(b"\n", b"\r\n"),
        lambda log: log.replace(b"\n", b"\r"),
        lambda log: log.replace(b"\n", b""),
        lambda log: log.replace(b"\n", b"\n\n  \n"),
        lambda log: log.replace(b"\n", b"\n\xef\xbb\xbf"),
        lambda log: b"\xef\xbb\xbf" + log,
        lambda log: bytes(999) + log.replace(b"\n", b"\n\0\0\0"),
        lambda log: unescaped(log).encode("utf-16"),
        lambda log: unescaped(log).encode("utf-16-be"),
        lambda log: unescaped(log).encode("utf-32"),
        lambda log: "\n".join(
            json.dumps(json.loads(each), indent=2) for each in log.splitlines()
        ).encode(),
        lambda log: log + lines(event("from.the.future", content=[1])),
    ],
)
def test_another_way_of_saving_loses_nothing_and_is_no_damage(world, saved):
    put(world.log("abcd"), saved(FIRST + SECOND))
    shown = world.run("show", "abcd", "--json")
    contents = [each["content"] for each in json.loads(shown.stdout)["sessions"][0]["messages"]]
    assert (contents, shown.stderr) == (["Café one?", "First.", "Two?", "Second."], "")


def test_a_stray_byte_is_replaced_and_reported(world):
    path = put(world.log("abcd"), unescaped(FIRST + SECOND).encode("cp1252"))
    shown = world.run("show", "abcd", "--json")
    assert json.loads(shown.stdout)["sessions"][0]["messages"][0]["content"] == "Caf\ufffd one?"
    assert shown.stderr == f"hangar: {path}: bytes that are not UTF-8 in 1 damaged record\n"


@pytest.mark.parametrize(("content", "garbled"), [(b'"\xe9"', 1), ('\ufeff"\ufffd"'.encode(), 0)])
def test_only_a_stray_byte_in_a_document_is_damage(content, garbled):
    damage = Damage("")
    assert (jsonl.parse_document(content, damage), damage.garbled) == ("\ufffd", garbled)


def test_a_pretty_printed_record_of_any_length_is_no_damage(monkeypatch):
    monkeypatch.setattr(jsonl, "_CHUNK_BYTES", 4096)
    records = [{"line_number": n, "items": [{"a": 1}] * 3000} for n in range(3)]
    content = "\n".join(json.dumps(record, indent=2) for record in records).encode()
    damage = Damage("")
    read = LineReader(Numbered).read_stream(io.BytesIO(content), damage)
    assert ([each.line_number for each in read], damage.problems()) == ([0, 1, 2], ())


@pytest.mark.parametrize(
    "rubbish",
    [
        b"\xff\xfe\x80 binary\n",
        b"[1, 2]\n",
        b'{"type": 7, "data": {}}\n',
        b'{"type": "user.message", "data": "text"}\n',
        lines(event("user.message", content={"not": "text"})),
        b"[" * 200_000 + b"\n",
        b'{"a":' * 200_000 + b"\n",
        b'{"type":"x","data":{"arguments":' + b"[" * 50_000 + b"]" * 50_000 + b"}}\n",
        b'{"type":"user.message","data":{"content":"torn","more":{"type":"note"}',
    ],
    ids=range(9),
)
def test_rubbish_is_skipped_counted_and_named(world, rubbish):
    path = put(world.log("abcd"), FIRST + rubbish + SECOND)
    shown = world.run("show", "abcd", "--json")
    assert json.loads(shown.stdout)["sessions"][0]["turns"] == 2
    assert shown.stderr == f"hangar: {path}: skipped 1 damaged record\n"


@pytest.mark.parametrize(
    "mutation",
    [
        {"kind": 1, "k": ["requests", 7, "response"], "v": [{"value": "Stray"}]},
        {"kind": 1, "k": ["requests", -1, "response"], "v": [{"value": "Stray"}]},
        {"kind": 1, "k": ["nowhere", "deeper"], "v": 1},
        {"kind": 1, "k": ["requests"], "v": "Stray"},
        {"kind": 2, "k": ["requests"], "v": "Stray", "i": 0},
        {"kind": 2, "k": ["requests", 0, "message", "text", "x"], "v": [1]},
        {"kind": 3, "k": ["requests", "x"]},
        {"kind": 9, "k": ["requests"]},
        {"kind": 0, "v": 5},
    ],
)
def test_a_mutation_that_points_nowhere(world, mutation):
    push = {"kind": 2, "k": ["requests"], "v": [request("Two?")]}
    shown = world.run("show", world.chat(snapshot(request("One?")) + lines(mutation, push)))
    assert "One?" in shown.stdout
    assert "Two?" in shown.stdout
    assert "Stray" not in shown.stdout
    assert "skipped 1 damaged record" in shown.stderr


def test_an_answer_whose_prompt_was_lost_stays_out_of_other_turns(world):
    rest = lines(
        {"kind": 2, "k": ["requests", 1, "response"], "v": [{"value": "Orphan."}]},
        {"kind": 2, "k": ["requests"], "v": [request("Three?", "")]},
        {"kind": 2, "k": ["requests", 2, "response"], "v": [{"value": "Third."}], "i": 0},
    )
    session_id = world.chat(snapshot(request("One?", "First.")) + b'{"kind":2,"k":["req\n' + rest)
    contents = [each["content"] for each in world.show(session_id)["messages"]]
    assert contents == ["One?", "First.\n\nOrphan.", "Three?", "Third."]


def test_a_torn_flat_file_gives_its_whole_requests(world):
    chat = {"customTitle": "Torn", "requests": [request("One?"), request("Two?"), request("Lost?")]}
    session = world.show(world.chat(json.dumps(chat, indent=1)[:-60], suffix=".json"))
    assert (session["title"], session["turns"]) == ("Torn", 2)


async def test_the_preview_says_what_was_skipped(world):
    world.cli(more=b"torn\nagain\n")
    async with running(size=(300, 30)) as app:
        await app.sees("skipped 2 damaged records")


class TestFallback:
    @pytest.fixture
    def copies(self, world):
        world.chat(snapshot(request("From the log")), id=cases.ID)
        world.chat(
            json.dumps({"requests": [request("From the flat file")]}), id=cases.ID, suffix=".json"
        )
        storage = world.user / "workspaceStorage/a1"
        transcript = storage / f"GitHub.copilot-chat/transcripts/{cases.ID}.jsonl"
        put(transcript, exchange("From the transcript") + exchange("Undone later"))
        store = world.user / "globalStorage/github.copilot-chat/session-store.db"
        cases.store(store, None, None).close()
        log = storage / f"chatSessions/{cases.ID}.jsonl"
        return log, log.with_suffix(".json"), transcript

    def opening(self, world):
        session = world.show(cases.ID)
        return session["messages"][0]["content"], session["state"]

    def test_each_copy_stands_in_for_the_one_before(self, world, copies):
        seen = [self.opening(world)]
        for path in copies:
            path.unlink()
            seen.append(self.opening(world))
        assert seen == [
            ("From the log", "ok"),
            ("From the flat file", "ok"),
            ("From the transcript", "missing"),
            ("Why is checkout slow?", "missing"),
        ]

    @pytest.mark.parametrize("content", [b"", bytes(500), b"rubbish\n", snapshot()])
    def test_an_empty_or_unreadable_log_gives_way(self, world, copies, content):
        put(copies[0], content)
        assert self.opening(world) == ("From the flat file", "ok")

    def test_the_clis_store_stands_in_for_an_emptied_log(self, world):
        put(world.log(cases.ID), b"")
        cases.store(world.copilot / "session-store.db", None, None).close()
        assert self.opening(world) == ("Why is checkout slow?", "ok")


def test_reading_never_blocks_the_agents_writes(world):
    path = world.copilot / "session-store.db"
    cases.store(path, None, None).close()
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as copilot:
        copilot.execute("INSERT INTO turns VALUES ('x', 0, 'a', 'b', NULL)")
        readers = [world.spawn("index", "--rebuild") for _ in range(2)]
        while any(reader.poll() is None for reader in readers):
            copilot.execute("UPDATE turns SET turn_index = turn_index + 1 WHERE session_id = 'x'")
    assert [reader.communicate()[1] for reader in readers] == ["", ""]


def test_a_file_past_the_limit_is_skipped_with_a_message(world, monkeypatch):
    small, large = world.cli(), world.cli(answer="x" * 5000)
    monkeypatch.setattr(jsonl, "MAX_FILE_BYTES", 4000)
    assert f"{world.log(large)}: larger than the limit" in world.run("list").stderr
    assert world.ids() == [small]


class Numbered(Struct):
    line_number: int


@pytest.mark.parametrize("seed", range(40))
def test_no_record_that_was_left_whole_is_lost(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(jsonl, "_CHUNK_BYTES", chance.choice([4096, 1 << 21]))
    originals = chance.choice(LOGS).read_bytes().split(b"\n")[:-1]
    records = [b'{"line_number":%d,%s' % (n, each[1:]) for n, each in enumerate(originals)]
    for damaged in corruptions(b"\n".join(records) + b"\n", chance, count=10):
        read = LineReader(Numbered).read_stream(io.BytesIO(damaged), Damage(""))
        whole = {number for number, record in enumerate(records) if record in damaged}
        assert whole <= {each.line_number for each in read}


@pytest.mark.parametrize("seed", range(40))
def test_no_parser_raises(seed, tmp_path):
    chance = random.Random(seed)
    for damaged in corruptions(chance.choice(LOGS).read_bytes(), chance, count=6):
        assert read_every_way(damaged, tmp_path)
