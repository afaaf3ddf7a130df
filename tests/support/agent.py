"""A real MCP client, talking to `hangar mcp` over stdio."""

import os
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from .world import HANGAR


class Agent:
    def __init__(self, client):
        self.client = client

    async def attempt(self, tool, chat=None, **arguments):
        meta = {"vscode.conversationId": chat} if chat else None
        result = await self.client.call_tool(tool, arguments, meta=meta)
        assert result.structured_content is None
        return "".join(part.text for part in result.content), result.is_error

    async def call(self, tool, **arguments):
        text, is_error = await self.attempt(tool, **arguments)
        assert not is_error, text
        return text

    async def refused(self, tool, **arguments):
        text, is_error = await self.attempt(tool, **arguments)
        assert is_error, text
        return text


@asynccontextmanager
async def connected(session_id=None):
    variables = dict(os.environ) | ({"COPILOT_AGENT_SESSION_ID": session_id} if session_id else {})
    server = StdioServerParameters(command=HANGAR[0], args=[*HANGAR[1:], "mcp"], env=variables)
    async with Client(server) as client:
        yield Agent(client)
