"""The MCP server's `recall` and the hooks, beside `hangar search`."""

from __future__ import annotations

import asyncio
import json
import os
import statistics
import subprocess
import time
import uuid

from harness import History, family_of, memory_of
from mcp import Client, StdioServerParameters

ROUNDS = 15
QUESTION = "how did we fix the token cache in the deploy worker?"


async def measure_server() -> None:
    server = StdioServerParameters(command="hangar", args=["mcp"], env=history.variables)
    started = time.perf_counter()
    async with Client(server) as client:
        print(f"handshake: {time.perf_counter() - started:.2f} s")
        await client.call_tool("recall", {"query": "warm up"})
        pairs = []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            result = await client.call_tool("recall", {"query": QUESTION})
            assert not result.is_error
            recall = time.perf_counter() - started
            pairs.append((recall, history.seconds("hangar", "search", "token cache", "--json")))
        recall, search = map(statistics.median, zip(*pairs, strict=True))
        memory = memory_of(family_of(os.getpid())[1].pid)
        print(f"a warm recall: {recall:.3f} s, hangar search {search:.3f} s; {memory:.0f} MB")


def hook_seconds(event: str) -> float:
    payload = {"sessionId": str(uuid.uuid4()), "cwd": newest["folder"], "prompt": QUESTION}
    started = time.perf_counter()
    subprocess.check_output(
        ["hangar", "hook", event], input=json.dumps(payload), text=True, env=history.variables
    )
    return time.perf_counter() - started


history = History.from_arguments(__doc__)
(newest,) = json.loads(history.output("hangar", "list", "--limit=1", "--json"))["sessions"]
asyncio.run(measure_server())
rounds = [
    (
        hook_seconds("session-start"),
        hook_seconds("prompt"),
        history.seconds("hangar", "search", QUESTION, "--json", "--no-refresh"),
    )
    for _ in range(ROUNDS)
]
start, prompt, search = map(statistics.median, zip(*rounds, strict=True))
print(f"hooks: start {start:.3f} s, prompt {prompt:.3f} s; search --no-refresh {search:.3f} s")
