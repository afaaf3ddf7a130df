"""Claude Code, Codex, Gemini CLI and OpenCode: their samples, and what they share."""

import json
import shutil
import tomllib

import pytest

from copilot_hangar.core.model.detail import BRIEF
from support.reading import calls, read, said, spent, unread
from support.screen import running
from support.world import SAMPLES, contents, put, ran, sql

OTHERS = sorted(p.name for p in SAMPLES.iterdir() if not p.name.startswith(("copilot", "vscode")))
CURRENT = ["claude-code-2.1.358", "codex-0.177.3", "gemini-0.72.0", "opencode-1.19.5"]
TOKEN = "ghp_" + "a1B2" * 9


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
            assert reply.get("thinking", "") == "\n\n".join(turn.get("reasoning", []))
            for call, each in zip(reply.get("toolCalls", []), turn["tool_calls"], strict=True):
                arguments = each["arguments"] if isinstance(each["arguments"], dict) else {}
                assert call["name"] == each["name"]
                assert call.get("command") == (arguments.get("command") or arguments.get("cmd"))
                assert call.get("exitCode") == each.get("exit_code", call.get("exitCode"))
                assert call["outcome"] == ("failed" if each.get("exit_code") else "ok")


@pytest.mark.parametrize("sample", [each for each in OTHERS if each != "opencode-2.2.5"])
def test_a_sample_has_its_output_its_diff_and_its_usage(world, sample):
    world.add_sample(sample)
    session_id = world.ids("file:contoso-api/auth.py")[0]
    transcript = read(world, session_id)
    check, *others = calls(transcript)
    assert (check.output.strip(), check.exit_code) == ("FAIL: expired token accepted", 3)
    (diff,) = [call.diff for call in others if call.diff]
    assert "\n-    return now < expires_at\n+    return now >= expires_at\n" in diff
    assert all(each.model and each.at for each in transcript.usage)
    assert len(transcript.usage) == len(transcript.prompts)
    brief = calls(read(world, session_id, BRIEF))
    assert [call.output + call.diff for call in brief if call.outcome == "ok"] == [""] * len(others)


@pytest.mark.parametrize("sample", OTHERS)
def test_every_record_of_a_sample_is_known(world, sample):
    world.add_sample(sample)
    assert [read(world, each).unread_records for each in world.ids()] == [()] * len(world.ids())
    assert unread(world) == []


@pytest.mark.parametrize("sample", CURRENT)
def test_a_compaction_is_a_checkpoint(world, sample):
    world.add_sample(sample)
    (checkpoint,) = {each for i in world.ids() for each in read(world, i).checkpoints}
    assert checkpoint.summary.startswith("Summary so far: the checkout has three steps")


@pytest.mark.parametrize("sample", ["claude-code-2.1.358", "codex-0.177.3", "opencode-1.19.5"])
def test_a_fork_counts_only_its_own_usage(world, sample):
    world.add_sample(sample)
    fork = read(world, world.ids('"one-page variant"')[0])
    assert len(fork.prompts) > 1
    assert spent(fork) == (1200, 80)


@pytest.mark.parametrize("sample", CURRENT)
def test_a_sub_agent_is_inside_its_parent(world, sample):
    world.add_sample(sample)
    parent = world.show(world.ids('"ask a helper agent"')[-1])
    call, *_ = (call for message in parent["messages"] for call in message.get("toolCalls", []))
    assert "CheckoutButton" in call.get("result", "") or call["steps"]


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


async def test_c_copies_the_agents_own_command_and_h_a_brief(world, clipboard):
    world.add_sample("claude-code-2.1.358")
    async with running() as app:
        await app.type("/0260bc2c")
        await app.press("enter", "c", "H")
        await app.until(lambda: len(clipboard) == 2)
        await app.sees("Claude Code")
    assert "/home/dev/src/contoso-api" in clipboard[0]
    assert "claude --resume 0260bc2c-e684-49ea-9c0f-56aba4db2cc0" in clipboard[0].replace("'", "")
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
    codex = tomllib.loads((world.home / ".codex/config.toml").read_text("utf-8"))["mcp_servers"][
        "hangar"
    ]
    assert (codex["args"][-1], list(codex["env"])) == ("mcp", ["HANGAR_HOME"])
    assert (
        json.loads((world.home / ".claude.json").read_text("utf-8"))["mcpServers"]["hangar"]["type"]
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
