"""A small, plain history that has each thing a released field can hold."""

from support.world import SHOP, event, lines, request, snapshot

TOKENS = "f66de849-84ab-4c84-a282-dad40a7d8fb7"
CHAT = "c4a70000-0000-4000-8000-000000000001"
ASKED = "Why do tokens expire early?"
ANSWERED = "The leeway was negative."


def call(call_id, name, arguments, output="", parent=None, **ending):
    ids = {"toolCallId": call_id, "parentToolCallId": parent}
    ending = {"success": True, "result": {"content": output}, **ending}
    return [
        event("tool.execution_start", **ids, toolName=name, arguments=arguments),
        event("tool.execution_complete", **ids, **ending),
    ]


def write_cli_session(world):
    """Three turns: one with thinking, tools and a sub-agent, one that failed, one cancelled."""
    context = {"cwd": SHOP, "repository": "contoso/shop", "branch": "main"}
    pytest = {"command": "pytest tests/auth"}
    task = {"description": "Find the callers", "prompt": "Who calls it?", "agent_type": "explore"}
    delegated, reported = call("4", "task", task, "Only the login view calls it.")
    summary = (
        "<checkpoint_title>Leeway mended</checkpoint_title>"
        "<overview>The sign of the leeway was wrong.</overview>"
        "<next_steps>Deploy to staging.</next_steps>"
    )
    log = lines(
        event("session.start", context=context, selectedModel="gpt-5"),
        event("user.message", content=ASKED),
        event("assistant.message", reasoningText="Perhaps clock skew."),
        *call("1", "bash", pytest, "ExpiredSignatureError", shellExecution={"exitCode": 1}),
        *call("2", "edit", {"path": f"{SHOP}/auth.py"}),
        *call("3", "bash", pytest, "3 passed", shellExecution={"exitCode": 0}),
        delegated,
        *call("5", "view", {"path": f"{SHOP}/login.py"}, parent="4"),
        reported,
        event("assistant.message", content=ANSWERED),
        event("session.usage_record", usage={"inputTokens": 700, "outputTokens": 55}),
        event("session.compaction_complete", success=True, summaryContent=summary),
        event("user.message", content="Deploy it."),
        event("assistant.message", content="Starting."),
        event("session.error", message="Quota exceeded"),
        event("user.message", content="Try once more."),
        event("assistant.message", "2026-03-04T10:05:00.000Z", content="Trying."),
        event("abort", "2026-03-04T10:05:00.000Z"),
    )
    world.cli("Fix token expiry", id=TOKENS)
    world.log(TOKENS).write_bytes(log)
    return TOKENS


def write_chat(world):
    turn = request("How do I upgrade Postgres?", "Run pg_upgrade.", "2026-03-05T09:00:00.000Z")
    return world.chat(snapshot(turn, customTitle="Postgres 升级"), id=CHAT)


CLI_SESSION = {
    "id": TOKENS,
    "source": "copilot",
    "title": "Fix token expiry",
    "state": "ok",
    "live": False,
    "folder": SHOP,
    "repository": "contoso/shop",
    "branch": "main",
    "model": "gpt-5",
    "createdAt": "2026-03-04T10:00:00Z",
    "updatedAt": "2026-03-04T10:05:00Z",
    "turns": 3,
    "checkpoint": "Leeway mended",
}
CLI_MESSAGES = [
    {"role": "user", "content": ASKED},
    {
        "role": "assistant",
        "content": ANSWERED,
        "thinking": "Perhaps clock skew.",
        "toolCalls": [
            {
                "name": "bash",
                "invocationMessage": "Running pytest tests/auth",
                "pastTenseMessage": "Ran pytest tests/auth",
                "isComplete": True,
                "outcome": "failed",
                "command": "pytest tests/auth",
                "exitCode": 1,
            },
            {"name": "edit", "isComplete": True, "outcome": "ok", "files": [f"{SHOP}/auth.py"]},
            {"name": "bash", "outcome": "ok", "exitCode": 0},
            {
                "name": "task",
                "result": "Only the login view calls it.",
                "steps": [{"name": "view", "outcome": "ok", "files": [f"{SHOP}/login.py"]}],
            },
        ],
    },
    {"role": "user", "content": "Deploy it."},
    {"role": "assistant", "content": "Starting.", "ending": "failed", "error": "Quota exceeded"},
    {"role": "user", "content": "Try once more."},
    {"role": "assistant", "content": "Trying.", "ending": "cancelled"},
]
CHAT_SESSION = {
    "id": CHAT,
    "source": "vscode",
    "title": "Postgres 升级",
    "state": "ok",
    "folder": SHOP,
    "repository": None,
    "branch": None,
    "model": None,
    "updatedAt": "2026-03-05T09:00:00Z",
    "turns": 1,
}
CHAT_MESSAGES = [
    {"role": "user", "content": "How do I upgrade Postgres?"},
    {"role": "assistant", "content": "Run pg_upgrade."},
]
