"""The real command, over stdio, with the official client."""

import asyncio
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters

from claimeval.errors import NotFoundError, UnavailableError
from claimeval.service.mcp_server import Tools
from tests.pipeline.verifying.conftest import OPENED, RESIDENTS, TOO_LONG, TOWN, verdicts


def test_an_agent_can_use_every_tool_and_read_nothing_else(sources, tmp_path, category):
    secret = tmp_path / "secret.txt"
    secret.write_text("The code of the safe is 4711.")
    (sources / ".env").write_text(secret.read_text())
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "claimeval", "mcp", str(sources)], env=dict(os.environ)
    )

    async def talk():
        async with Client(server) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert not reply.is_error, reply.content
                return reply.structured_content

            async def refusal(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert reply.is_error
                return reply.content[0].text

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {"verify", "check", "explain", "source_record"}
            assert verdicts(await call("verify", text=f"{OPENED} {TOO_LONG}")) == ["true", "false"]
            assert verdicts(await call("verify", text=RESIDENTS, against=[TOWN])) == ["true"]
            assert "true" in verdicts(await call("verify", file="town.md", against=[RESIDENTS, TOWN]))
            checked = await call("check", text=OPENED, category=category)
            explained = await call("explain", category=category, claim_id=checked["id"])
            assert checked["verdict"] == explained["verdict"] == "true"
            assert (await call("source_record", category=category, source="bridge.txt"))[
                "name"
            ] == "bridge.txt"
            assert "no claim" in await refusal("explain", category=category, claim_id="none")
            assert "empty" in await refusal("verify", text=" ")

            (sources / "link.txt").symlink_to(secret)
            for path in (str(secret), "../secret.txt", "link.txt", ".env", str(sources), str(tmp_path)):
                assert "outside" in await refusal("verify", text=OPENED, paths=[path])
                assert "outside" in await refusal("verify", file=path, against=[TOWN])
                assert "outside" in await refusal("check", text=OPENED, category=category, folder=path)

    # Playwright may have left its event loop running in this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, talk()).result()


def test_each_call_finds_the_database_where_it_is_now(category, monkeypatch):
    tools = Tools([])
    with pytest.raises(NotFoundError):
        tools.explain(category, "none")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UnavailableError):
            tools.explain(category, "none")
