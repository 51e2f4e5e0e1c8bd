"""The tools, through the official MCP client."""

import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from bot.access import OPERATOR
from handlers.mcp import build_server
from tests.conftest import COMMITCARD
from tests.fakes.history import BORIS, code, git


@pytest.fixture
def call(services):
    async def call(tool, **arguments):
        async with Client(build_server(services.tools_for(OPERATOR.audience))) as client:
            result = await client.call_tool(tool, arguments)
        return result.content[0].text if result.is_error else result.structured_content

    return call


def numbers(changes):
    return [int(change["reference"].removeprefix("#")) for change in changes]


async def test_the_command_serves_read_only_tools_over_stdio(acme, services):
    await services.privacy.hide(OPERATOR, "Will Turner")
    command, *arguments = COMMITCARD
    server = StdioServerParameters(command=command, args=[*arguments, "mcp", "--public"], env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        digest = (await client.call_tool("digest", {"period": "2026"})).structured_content
    assert {tool.name for tool in tools} == {"overview", "profile", "digest", "search", "count", "change", "experts"}
    assert all(tool.annotations.read_only_hint and tool.description and tool.output_schema for tool in tools)
    assert (digest["commits"], digest["contributors"]) == (4, ["Ada Lindqvist", "Sam Lee", "Sam Patel", "Zoë Müller"])


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "handlers.mcp", None)
    assert "`mcp` extra" in run("mcp", status=1).stderr


async def test_each_tool_gives_the_right_figures(acme, call):
    assert [each["name"] for each in (await call("overview"))["repositories"]] == ["acme/core", "acme/web-app"]
    profile = await call("profile", who="ada", period="2025-12")
    assert (profile["commits"], profile["fixes"], profile["reviews"]) == (3, 1, None)
    assert numbers(profile["main_changes"])[0] == 3
    digest = await call("digest", scope="acme/core:src/billing", period="Q2 2026")
    assert (numbers(digest["main_changes"]), digest["contributors"]) == ([12, 14], ["May Chen"])
    found = await call("search", text="paging", kind="bug", order="newest")
    assert (found["total"], numbers(found["changes"])) == (2, [6, 2])
    assert numbers((await call("search", order="largest", limit=2, skip=1))["changes"]) == [12, 7]
    assert numbers((await call("search", text="redis cache"))["changes"])[0] == 3
    counts = await call("count", who="Boris Okafor", by="year")
    assert {year: group["commits"] for year, group in counts["groups"].items()} == {"2025": 1, "2026": 3}
    assert [each["name"] for each in (await call("experts", topic="src/cache"))["experts"]] == [
        "Ada Lindqvist",
        "Boris Okafor",
    ]


async def test_a_change_is_told_with_its_reason_release_and_revert(history, sync, call):
    core = history()
    sha = core.commit("feat: add a pool (#5)\n\nConnecting took 40 ms each time.\n\nFixes #2", {"pool.py": code(9)})
    git(core.path, "tag", "v1.0", "main")
    core.commit(f'Revert "feat: add a pool (#5)" (#6)\n\nThis reverts commit {sha}.', {"pool.py": None}, by=BORIS)
    core.commit("feat: run the pool as a service (#7)\n\nUnlike #5, it outlives a request.")
    await sync(core)
    for ref in ("5", "#5", "acme/core#5", "https://github.com/acme/core/pull/5/files", sha):
        told = await call("change", ref=ref)
        assert (told["description"], told["files"], told["closes"]) == (
            "Connecting took 40 ms each time.",
            ["pool.py"],
            ["#2"],
        )
        assert (told["change"]["release"], told["change"]["marks"]) == ("v1.0", ["later reverted"])
        assert numbers(told["later"]) == [6]
    assert numbers((await call("change", ref="#7"))["mentions"]) == [5]
    assert "no proof" in (await call("search", only="breaking"))["note"]
    assert [(await call("count", text=text))["commits"] for text in ("pool", "pool service")] == [3, 1]
    assert numbers((await call("change", ref="#6"))["causes"]) == [5]
    assert sha[:12] in await call("change", ref="#2")


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("profile", {"who": "Sam"}, "could be 2 people"),
        ("search", {"scope": "acme/cor"}, "is no repository"),
        ("count", {"scope": "acme/core:src/none"}, "no folder"),
        ("digest", {"period": "someday"}, "someday"),
        ("change", {"ref": "paging"}, "`search` finds them"),
    ],
)
async def test_a_bad_argument_is_an_error_and_never_a_zero(acme, call, tool, arguments, advice):
    assert advice in await call(tool, **arguments)
