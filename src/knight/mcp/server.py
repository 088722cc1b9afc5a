"""The tool table on the official SDK's low-level server."""

from typing import Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from knight import __version__
from knight.hub import Hub
from knight.hub.tools import INSTRUCTIONS, TOOLS, Tool, call_tool

Context = ServerRequestContext[Any]


def build_server(hub: Hub) -> Server[Any]:
    """A server for one workspace. Tools run in threads, so a slow one holds up no other."""

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(tool) for tool in TOOLS.values()])

    async def call(_: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        answer = await anyio.to_thread.run_sync(call_tool, hub, request.name, request.arguments)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=answer.text)],
            structured_content=answer.data,
            is_error=answer.is_error,
        )

    return Server(
        "knight",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call,
    )


def run(hub: Hub) -> None:
    """Serve one client on standard input and output."""

    async def main() -> None:
        server = build_server(hub)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(main)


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
