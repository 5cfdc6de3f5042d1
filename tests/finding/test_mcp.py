import asyncio
import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

mcp = pytest.importorskip("mcp")


def test_an_agent_draws_problems_and_changes_nothing(ids):
    before, today = Path("unsolved.duckdb").read_bytes(), datetime.now(UTC).date()
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "unsolved", "mcp"], env=dict(os.environ)
    )

    async def converse():
        async with mcp.Client(server) as client:

            async def ask(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["search", "get", "dossier", "whats_new"]
            assert all(tool.annotations.read_only_hint for tool in tools)
            second = await ask("search", query="planar", by="words", limit=1, offset=1)
            assert (second["total"], second["problems"][0]["id"]) == (2, ids["long"])
            near = await ask("search", query="chromatic number of the plane")
            assert near["problems"][0]["id"] == ids["colouring"]
            assert (
                "Larry Guth" in (await ask("search", where={"authors": ["Gutth"]}))["warnings"][0]
            )
            assert (await ask("get", id=ids["union"][:8]))["paper_date"] == "2006-01-01"
            assert "Nobody has looked" in (await ask("dossier", id=ids["ring"]))["searched"]
            new = await ask("whats_new", since=str(today), where={"subjects": ["math.AC"]})
            assert [problem["id"] for problem in new["problems"]] == [ids["ring"]]
            assert (await ask("whats_new", since=str(today + timedelta(1))))["total"] == 0
            assert "no problem has an id" in await ask("get", id="nothing")
            assert "subject" in await ask("search", where={"subject": "misnamed"})

    asyncio.run(converse())
    assert Path("unsolved.duckdb").read_bytes() == before


def test_a_missing_store_is_an_error_at_once(command):
    status, printed = command("mcp")
    assert status == 2 and "there is no store" in printed
