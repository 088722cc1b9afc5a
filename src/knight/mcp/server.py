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
from knight.tools.context import CONTEXT

Context = ServerRequestContext[Any]

MAX_CALLS = 8
"""Tools run in threads, so that a slow one holds up no other."""
LAST_CALL_SECONDS = 5
_TICK = 0.02
_CALL_FIRST = f"Call {CONTEXT.name} at the start of every conversation. "
_PROMPT = "Who you are, with your red lines, rules and memory"


def run(hub: Hub, client: Client, *, gives_context: bool) -> None:
    """Serve one client on standard input and output."""
    anyio.run(_serve, hub, client, gives_context)


async def _serve(hub: Hub, client: Client, gives_context: bool) -> None:
    tools = {**({CONTEXT.name: CONTEXT} if gives_context else {}), **TOOLS}
    threads, unanswered = anyio.CapacityLimiter(MAX_CALLS), 0

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(tool) for tool in tools.values()])

    async def call(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        nonlocal unanswered
        unanswered += 1
        try:
            acting = hub.working_in(await client.folder(context.session))
            answer = await anyio.to_thread.run_sync(
                call_tool, acting, request.name, request.arguments, tools, limiter=threads
            )
        finally:
            unanswered -= 1
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=answer.text)],
            structured_content=answer.data if client.wants_data(context.session) else None,
            is_error=answer.is_error,
        )

    async def list_prompts(_: Context, __: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[types.Prompt(name="context", description=_PROMPT)])

    async def get_prompt(_: Context, __: object) -> types.GetPromptResult:
        answer = await anyio.to_thread.run_sync(call_tool, hub, CONTEXT.name, {}, tools)
        content = types.TextContent(type="text", text=answer.text)
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    server = Server(
        "knight",
        version=__version__,
        instructions=_CALL_FIRST * gives_context + INSTRUCTIONS,
        on_list_prompts=list_prompts if gives_context else None,
        on_get_prompt=get_prompt if gives_context else None,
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
