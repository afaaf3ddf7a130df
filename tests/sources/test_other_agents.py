"""Claude Code, Codex, Gemini CLI and OpenCode: their samples, and what is peculiar to each."""

import json
import shutil
import sqlite3
import tomllib

import pytest
import zstandard

from support.screen import running
from support.world import SAMPLES, contents, lines, put, ran, sql

OTHERS = sorted(p.name for p in SAMPLES.iterdir() if not p.name.startswith(("copilot", "vscode")))
TOKEN = "ghp_" + "a1B2" * 9


def said(session, role):
    return [message["content"] for message in session["messages"] if message["role"] == role]


@pytest.mark.parametrize("sample", OTHERS)
def test_samples_read_as_expected(world, sample):
    world.add_sample(sample)
    expected = json.loads((SAMPLES / sample / "expected.json").read_text("utf-8"))["sessions"]
    assert sorted(world.ids("--all")) == sorted(each["id"] for each in expected)
    assert world.json("doctor")["files"] == []
    for wanted in expected:
        session = world.show(wanted["id"])
        short = wanted["id"][-7:] if sample.startswith(("codex", "opencode")) else wanted["id"][:7]
        assert session["title"] == (wanted["title"] or f"(unnamed {short})")
        assert (session["folder"], bool(session["model"])) == (wanted["cwd"], True)
        assert session["branch"] == wanted.get("branch", session["branch"])
        assert said(session, "user") == [turn["prompt"] for turn in wanted["turns"]]
        assert "BOILERPLATE" not in json.dumps(session)
        replies = [each for each in session["messages"] if each["role"] == "assistant"]
        for reply, turn in zip(replies[-len(wanted["turns"]) :], wanted["turns"], strict=True):
            whole = [*turn.get("interim_text", []), turn["answer"]]
            assert reply["content"] in [
                "\n\n".join(whole + more) for more in ([], wanted.get("answers_outside_turns", []))
            ]
            assert reply.get("thinking", "") == "\n\n".join(turn["reasoning"])
            for call, each in zip(reply.get("toolCalls", []), turn["tool_calls"], strict=True):
                arguments = each["arguments"] if isinstance(each["arguments"], dict) else {}
                assert call["name"] == each["name"]
                assert call.get("command") == (arguments.get("command") or arguments.get("cmd"))
                assert call.get("exitCode") == each.get("exit_code", call.get("exitCode"))
                assert call["outcome"] == ("failed" if each.get("exit_code") else "ok")
    assert world.ids("file:contoso-api/auth.py")


@pytest.mark.parametrize(
    "sample", ["claude-code-2.1.358", "codex-0.177.3", "gemini-0.72.0", "opencode-1.19.5"]
)
def test_a_sub_agent_is_inside_its_parent(world, sample):
    world.add_sample(sample)
    parent = world.show(world.ids('"ask a helper agent"')[-1])
    calls = [call for message in parent["messages"] for call in message.get("toolCalls", [])]
    assert "CheckoutButton" in calls[0].get("result", "") or calls[0]["steps"]


@pytest.mark.parametrize(
    ("sample", "folder", "variable", "value"),
    [
        ("claude-code-2.1.358", ".claude", "CLAUDE_CONFIG_DIR", ".claude"),
        ("codex-0.120.0", ".codex", "CODEX_HOME", ".codex"),
        ("gemini-0.72.0", ".gemini", "GEMINI_CLI_HOME", ""),
        ("opencode-1.19.5", ".local", "XDG_DATA_HOME", ".local/share"),
        ("opencode-1.19.5", ".local", "OPENCODE_DB", ".local/share/opencode/opencode.db"),
    ],
)
def test_variables_move_them(world, monkeypatch, tmp_path, sample, folder, variable, value):
    shutil.copytree(SAMPLES / sample / folder, tmp_path / "moved" / folder)
    assert world.ids() == []
    monkeypatch.setenv(variable, str(tmp_path / "moved" / value))
    assert world.ids()


def claude(uuid, parent, kind, content):
    return {"type": kind, "uuid": uuid, "parentUuid": parent, "message": {"content": content}}


@pytest.mark.parametrize(
    "parents", [("d", "a", "b", "c"), (None, "a", "lost", "c"), ("a", "b", "c", "d")]
)
def test_claude_a_cycle_or_a_dangling_parent_is_salvaged(world, parents):
    records = map(claude, "abcd", parents, ["user", "assistant"] * 2, ["One?", "1", "Two?", "2"])
    put(world.home / ".claude/projects/x/abcd.jsonl", lines(*records))
    assert [each["content"] for each in world.show("abcd")["messages"]] == [
        "One?",
        "1",
        "Two?",
        "2",
    ]


def test_claude_parallel_calls_are_not_a_rewind(world):
    uses = [[{"type": "tool_use", "id": n, "name": "Bash", "input": {"command": n}}] for n in "xy"]
    results = [[{"type": "tool_result", "tool_use_id": n}] for n in "xy"]
    kinds = ["user", "assistant", "assistant", "user", "user"]
    records = map(claude, "abcde", [None, "a", "b", "b", "c"], kinds, ["Go", *uses, *results])
    put(world.home / ".claude/projects/x/abcd.jsonl", lines(*records))
    assert [call["exitCode"] for call in world.show("abcd")["messages"][1]["toolCalls"]] == [0, 0]


@pytest.mark.parametrize("how", ["dangling", "cycle"])
def test_codex_a_fork_whose_base_is_lost_keeps_its_own_turns(world, how):
    world.add_sample("codex-0.177.3")
    fork = next(world.home.rglob("*f43f4c214e12.jsonl"))
    base = b"01a2ac86-0807-7073-9825-f43f4c214e12" if how == "cycle" else b"nowhere"
    put(fork, fork.read_bytes().replace(b"01a2ac81-f95d-7742-b4fa-0c027c127823", base))
    assert "earlier turns cannot be read" in world.run("index").stderr
    assert said(world.show("c214e12"), "user") == ["Try a one-page variant in this fork."]


def test_codex_compressed_files_renames_and_the_archive(world):
    world.add_sample("codex-0.177.3")
    before = [world.show(each) for each in world.ids()]
    for path in list(world.home.rglob("rollout-*.jsonl")):
        put(path.with_name(f"{path.name}.zst"), zstandard.compress(path.read_bytes()))
        path.unlink()
    assert [world.show(each) for each in world.ids()] == before
    put(
        world.home / ".codex/session_index.jsonl",
        lines({"id": before[0]["id"], "thread_name": "Renamed"}),
    )
    assert world.sessions()[0]["title"] == "Renamed"
    assert "codex unarchive" in world.run("resume", "392c6cc", "--print").stderr


def test_gemini_a_torn_older_file_gives_its_whole_messages(world):
    world.add_sample("gemini-0.37.2")
    path = next(world.home.rglob("*688fef5e.json"))
    put(path, path.read_bytes()[:-100])
    assert world.show("688fef5e")["turns"] == 2


def test_opencodes_older_files(world):
    storage = world.home / ".local/share/opencode/storage"
    session = {"directory": "/src/x", "title": "New session - 2026-01-01T00:00:00Z"}
    put(storage / "session/p/ses_1234567.json", json.dumps(session))
    put(storage / "session/p/ses_child.json", json.dumps({"parentID": "ses_1234567"}))
    for number, role in enumerate(["user", "assistant"]):
        put(storage / f"message/ses_1234567/msg_{number}.json", json.dumps({"role": role}))
        put(storage / f"part/msg_{number}/prt_1.json", json.dumps({"type": "text", "text": role}))
    assert [(each["title"], each["folder"]) for each in world.sessions("--all")] == [
        ("(unnamed 1234567)", "/src/x")
    ]
    assert said(world.show("1234567"), "assistant") == ["assistant"]


def test_opencode_only_conversation_tables_are_read_and_a_deleted_session_is_missing(
    world, monkeypatch
):
    world.add_sample("opencode-1.19.5")
    tables, connect = set(), sqlite3.connect

    def note(action, table, *rest):
        tables.update([table] * (action == sqlite3.SQLITE_READ))
        return sqlite3.SQLITE_OK

    def watched(path, **options):
        database = connect(path, **options)
        database.set_authorizer(note if "opencode.db" in str(path) else None)
        return database

    monkeypatch.setattr(sqlite3, "connect", watched)
    world.file("W", newest := world.ids()[0])
    assert tables - {"sqlite_master", "pragma_table_info"} == {"session", "message", "part"}
    sql(next(world.home.rglob("opencode.db")), f"DELETE FROM session WHERE id = '{newest}'")
    assert world.sessions("-w", "W")[0]["state"] == "missing"


async def test_c_copies_the_agents_own_command_and_h_a_brief(world, clipboard):
    world.add_sample("claude-code-2.1.358")
    async with running() as app:
        await app.type("/0260bc2c")
        await app.press("enter", "c", "H")
        await app.until(lambda: len(clipboard) == 2)
        await app.sees("Claude Code")
    assert "/home/dev/src/contoso-api" in clipboard[0]
    assert "claude --resume 0260bc2c-e684-49ea-9c0f-56aba4db2cc0" in clipboard[0]
    for part in (
        "> Why does check.py",
        "Last answer: pong",
        "- auth.py",
        "✗ Ran python3 check.py (exit 3)",
    ):
        assert part in clipboard[1]


def test_a_brief_is_short_and_redacted(world):
    long = f"{TOKEN} " * 2000
    brief = world.run(
        "handoff", world.cli(None, long, long, more=b"".join(ran(f"{n} {long}") for n in range(9)))
    ).stdout
    assert (TOKEN in brief, len(brief) < 4000) == (False, True)


def test_agents_that_are_not_installed_appear_nowhere(world):
    world.cli()
    text = (
        world.run("doctor").stdout
        + world.run("list", "source:x", code=1).stderr
        + world.run("install").stdout
    )
    assert [
        name for name in ("claude", "codex", "gemini", "opencode") if name in text.lower()
    ] == []


@pytest.mark.parametrize(
    "codex_config",
    [
        None,
        "",
        'model = "x"',
        '# Mine\r\n[mcp_servers.notes]\r\ncommand = "x"  # why\r\n\r\n# The end\r\n',
        "a = 1\n\n",
    ],
)
def test_install_and_uninstall_cover_them(world, codex_config):
    put(world.home / ".claude.json", '{\n  "numStartups": 3\n}')
    put(world.home / ".gemini/settings.json", '{"mcpServers": {"notes": {"command": "x"}}}')
    put(world.home / ".config/opencode/opencode.jsonc", '{\n  // Mine\n  "theme": "x"\n}\n')
    (world.home / ".codex").mkdir()
    if codex_config is not None:
        put(world.home / ".codex/config.toml", codex_config)
    before = {path: digest for path, (digest, _) in contents(world.home).items()}
    world.run("install")
    assert world.run("install").stdout == "Nothing to change.\n"
    codex = tomllib.loads((world.home / ".codex/config.toml").read_text())["mcp_servers"]["hangar"]
    assert (codex["args"][-1], list(codex["env"])) == ("mcp", ["HANGAR_HOME"])
    assert (
        json.loads((world.home / ".claude.json").read_text())["mcpServers"]["hangar"]["type"]
        == "stdio"
    )
    assert [each["installed"] for each in world.json("doctor")["agents"]] == [True] * 4
    world.run("uninstall")
    assert {path: digest for path, (digest, _) in contents(world.home).items()} == before


def test_a_folder_that_is_recorded_apart_from_the_chat_is_followed(world):
    world.add_sample("gemini-0.72.0")
    world.add_sample("opencode-1.19.5")
    world.run("index")
    for marker in world.home.glob(".gemini/tmp/*/.project_root"):
        put(marker, "/moved")
    sql(world.home / ".local/share/opencode/opencode.db", "UPDATE session SET directory = '/moved'")
    assert {session["folder"] for session in world.sessions()} == {"/moved"}
