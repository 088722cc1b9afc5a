import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, types

from tests.files import put, repository


def call(tool, arguments, *flags, cwd=None, **client):
    async def converse():
        words = ["-m", "knight", "mcp", *flags]
        server = StdioServerParameters(
            command=sys.executable, args=words, env=dict(os.environ), cwd=cwd
        )
        async with Client(server, mode="legacy", **client) as session:
            return await session.call_tool(tool, arguments)

    return anyio.run(converse)


@pytest.mark.filterwarnings("ignore")
def test_the_repository_comes_from_the_roots_or_else_the_working_folder(hub, home):
    first, second = repository(home / "first"), repository(home / "second one")

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=second.as_uri())])

    call("remember", {"text": "Alpha builds with make"}, cwd=first)
    call("remember", {"text": "Beta builds with make"}, cwd=first, list_roots_callback=roots)
    found = {hit["content"]: hit["repository"] for hit in hub.search.search("make")["results"]}
    assert found == {
        "- [fact] Alpha builds with make": "~/first",
        "- [fact] Beta builds with make": "~/second one",
    }


def test_an_agent_gets_a_result_once_and_a_program_gets_its_data(root):
    agent = types.Implementation(name="claude-code", version="2")
    results = [
        call("list_tasks", {}, client_info=agent),
        call("list_tasks", {}, "--text-only"),
        call("list_tasks", {}),
    ]
    assert [result.structured_content is None for result in results] == [True, True, False]
    assert all(result.content[0].text for result in results)


def test_a_client_without_hooks_can_ask_for_the_context(root):
    put(root, {"REDLINES.md": "- Never sign for me.\n"})
    assert "Never sign for me." in call("get_context", {}, "--context").content[0].text
    assert call("get_context", {}).is_error
