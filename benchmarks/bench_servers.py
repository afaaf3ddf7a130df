"""Eight MCP servers at once, as with eight open sessions, while one session grows."""

from __future__ import annotations

import asyncio
import os
import statistics
import time
from contextlib import AsyncExitStack

import psutil
from harness import MB, History, family_of, spread
from mcp import Client, StdioServerParameters

SERVERS, ROUNDS = 8, 6
QUESTION = "how did we fix the token cache in the deploy worker?"


def servers() -> list[psutil.Process]:
    return psutil.Process().children()


def memory() -> str:
    """Resident memory counts the libraries that they share in each of them."""
    figures = [each.memory_full_info() for each in servers()]
    resident = statistics.mean(each.rss for each in figures) / MB
    own = statistics.mean(each.uss for each in figures) / MB
    return f"{resident:.0f} MB resident each, of which {own:.0f} MB its own"


def processor_seconds() -> float:
    return sum(sum(each.cpu_times()[:4]) for each in family_of(os.getpid())[1:])


async def timed_call(client: Client, tool: str, **arguments: str) -> float:
    started = time.perf_counter()
    assert not (await client.call_tool(tool, arguments)).is_error
    return time.perf_counter() - started


async def measure_calls(clients: list[Client], tool: str, **arguments: str) -> None:
    await asyncio.gather(*(timed_call(each, tool, **arguments) for each in clients))
    seconds, before = [], processor_seconds()
    for _ in range(ROUNDS):
        with history.one_session_grown():
            seconds += await asyncio.gather(*(timed_call(c, tool, **arguments) for c in clients))
    cost = (processor_seconds() - before) / len(seconds)
    print(f"{tool}: {spread(seconds)}; {cost * 1000:.0f} ms of CPU a call; {memory()}")


async def measure() -> None:
    server = StdioServerParameters(command="hangar", args=["mcp"], env=history.variables)
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server)) for _ in range(SERVERS)]
        await asyncio.sleep(15)
        print(f"before any call: {memory()}")
        await measure_calls(clients, "workspaces_list")
        await measure_calls(clients, "recall", query=QUESTION)


history = History.from_arguments(__doc__)
with history.one_session_grown():
    pass  # It is now among the recent sessions, whose growth every call must pick up.
history.output("hangar", "index")
asyncio.run(measure())
