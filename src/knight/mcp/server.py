"""The tool table on the official SDK's low-level server."""

from typing import Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from knight import __version__
from knight.hub import Hub
from knight.mcp.clients import Client
from knight.tools import INSTRUCTIONS, TOOLS, Tool, call_tool

Context = ServerRequestContext[Any]

MAX_CALLS = 8
"""Tools run in threads, so that a slow one holds up no other."""
LAST_CALL_SECONDS = 5
_TICK = 0.02


def run(hub: Hub, client: Client) -> None:
    """Serve one client on standard input and output."""
    anyio.run(_serve, hub, client)


async def _serve(hub: Hub, client: Client) -> None:
    threads, unanswered = anyio.CapacityLimiter(MAX_CALLS), 0

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(tool) for tool in TOOLS.values()])

    async def call(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        nonlocal unanswered
        unanswered += 1
        try:
            acting = hub.working_in(await client.folder(context.session))
            answer = await anyio.to_thread.run_sync(
                call_tool, acting, request.name, request.arguments, limiter=threads
            )
        finally:
            unanswered -= 1
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=answer.text)],
            structured_content=answer.data if client.wants_data(context.session) else None,
            is_error=answer.is_error,
        )

    server = Server(
        "knight",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call,
    )
    relay, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        tasks.start_soon(server.run, requests, writing, server.create_initialization_options())
        async with relay:
            async for message in reading:
                await relay.send(message)
            # The SDK drops unanswered calls when its input ends, though their writes go through.
            with anyio.move_on_after(LAST_CALL_SECONDS):
                await anyio.sleep(_TICK)
                while unanswered:
                    await anyio.sleep(_TICK)
                await anyio.sleep(_TICK)


def _definition(tool: Tool) -> types.Tool:
    # Clients take a tool that says nothing to be destructive and to reach the outside world.
    hints = types.ToolAnnotations(
        read_only_hint=tool.read_only, destructive_hint=tool.destructive, open_world_hint=False
    )
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=hints,
    )
