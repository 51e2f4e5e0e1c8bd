"""`commitcard digest`."""

import asyncio
import json

import pytest

pytestmark = pytest.mark.usefixtures("core")


@pytest.fixture
def post(commitcard, slack, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", slack.bot_token)
    monkeypatch.setenv("COMMITCARD_SLACK_API_URL", slack.api_url)

    async def post(*arguments, status=0):
        return (await asyncio.to_thread(commitcard, "digest", *arguments, status=status)).stderr

    return post


def test_json(commitcard):
    digest = json.loads(commitcard("digest", "acme/core", "--period", "2026-03", "--json").stdout)
    assert digest["period"] == {"start": "2026-03-01", "end": "2026-03-31"}
    assert digest["totals"] == {"commits": 2, "contributors": 2, "features": 1, "bugs": 1, "lines": 4}
    assert (digest["newcomers"], digest["stale"]) == (["Boris Okafor"], ["acme/core"])


def test_markdown_with_the_thread(commitcard):
    assert "## Boris Okafor · 1 commit" in commitcard("digest", "2026-03", "--markdown", "--thread").stdout


async def test_posting_again_posts_nothing_new(post, slack, channel):
    assert "Posted the digest for March 2026 in #eng, with 1 reply." in await post("core", "2026-03", "--post", "#eng")
    assert "already" in await post("ACME/core", "--period", "march 2026", "--post", channel.id)
    assert len(slack.messages(channel)) == 2


@pytest.mark.parametrize(
    ("period", "where", "status", "words"),
    [
        ("2020-01", "eng", 0, "No commits landed"),
        ("this month", "eng", 1, "is not over"),
        ("2026-03", "#nowhere", 1, "no channel called"),
        ("2026-03", "guests", 1, "private repositories"),
    ],
)
async def test_when_nothing_is_posted(post, slack, channel, period, where, status, words):
    slack.add_channel("guests", [slack.add_user("visitor", guest=True)])
    assert words in await post("--period", period, "--post", where, status=status)
    assert slack.messages() == []


def test_an_earlier_authors_namesake_is_not_welcomed(history, commitcard):
    repository = history("shop")
    repository.commit("Add paging", by="kim <kim@home.test>", at="2026-02-10T12:00Z")
    repository.commit("Add sorting", by="kim <4411@mail.test>")
    repository.commit("Add export", by="Cleo Marsh <cleo@acme.test>")
    commitcard("sync", repository.path, "--as", "acme/shop")
    assert json.loads(commitcard("digest", "acme/shop", "2026-03", "--json").stdout)["newcomers"] == ["Cleo Marsh"]
