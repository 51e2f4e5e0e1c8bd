"""`run_doctor`, against the fakes and real servers."""

import re
import subprocess
from pathlib import Path

import pytest

from bot.access import OPERATOR
from bot.services.sync.importer import no_progress
from handlers.doctor import run_doctor
from tests.conftest import COMMITCARD
from tests.fakes.model import FakeModel


@pytest.fixture
def examine(capsys, monkeypatch):
    """Gives each subject's mark and text."""

    async def examine(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        healthy = await run_doctor()
        lines = capsys.readouterr().out.splitlines()
        found = {line[6:21].strip(): f"{line[:5].strip()}: {line[21:]}" for line in lines}
        assert healthy == (not any(finding.startswith("FAIL") for finding in found.values()))
        return found

    return examine


def test_the_exit_status_says_whether_anything_failed(commitcard):
    unused = re.findall(r"^off +(\w+)", commitcard("doctor").stdout, re.MULTILINE)
    assert unused == [
        "Slack",
        "Redis",
        "GitHub",
        "Model",
    ]
    Path(".env").write_text("COMMITCARD_TIMEZOME=UTC")
    assert "did you mean COMMITCARD_TIMEZONE?" in commitcard("doctor", status=1).stdout


def test_a_full_disk(commitcard):
    commitcard("status")
    limited = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh", *COMMITCARD, "doctor"]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert re.search(r"^FAIL +Disk +The disk of .* is full", done.stdout, re.MULTILINE)


async def test_a_whole_installation_passes_and_nothing_is_posted(cluster, github, slack, slack_settings, examine):
    found = await examine(**slack_settings)
    assert {subject for subject, finding in found.items() if not finding.startswith("ok")} == {"Model"}
    assert "of 5,000 requests" in found["GitHub budget"]
    assert "Sample Person" in str(slack.calls_to("blocks.validate"))
    assert slack.posted == []


@pytest.mark.parametrize(("name", "subject"), [("SLACK_BOT_TOKEN", "Slack token"), ("SLACK_APP_TOKEN", "Slack events")])
async def test_a_wrong_slack_token(slack_settings, examine, name, subject):
    found = await examine(**slack_settings | {name: "xoxb-hunter2"})
    assert found[subject].startswith(f"FAIL: Slack refused {name}")
    assert "hunter2" not in str(found)


async def test_a_missing_scope(slack, slack_settings, examine):
    slack.scopes = set(slack.scopes) - {"files:write"}
    assert re.match(r"FAIL: The app lacks files:write .*reinstall", (await examine(**slack_settings))["Slack scopes"])


async def test_a_missing_optional_scope_is_named_and_the_agent_view_is_accepted(slack, slack_settings, examine):
    slack.scopes.add("assistant:write")
    assert re.match(r"ok: .*guests cannot use", (await examine(**slack_settings))["Slack scopes"])
    slack.scopes.remove("usergroups:read")
    assert re.match(r"warn: The app lacks usergroups:read \(teams", (await examine(**slack_settings))["Slack scopes"])


@pytest.mark.parametrize(("refusals", "verdict"), [(1, "warn: Slack refuses charts"), (2, "FAIL: Slack refuses")])
async def test_slacks_verdict_on_the_card(slack, slack_settings, examine, refusals, verdict):
    slack.fail("blocks.validate", error="invalid_blocks", times=refusals)
    assert (await examine(**slack_settings))["Slack card"].startswith(verdict)


async def test_no_git(examine, tmp_path):
    assert "FAIL: Git is not installed" in (await examine(PATH=str(tmp_path)))["Git"]


async def test_a_database_that_refuses(postgres, examine):
    assert re.match(r"FAIL: .*DATABASE_URL", (await examine(DATABASE_URL=postgres.url("absent")))["Database"])


async def test_redis_down(redis, examine):
    await redis.stop()
    assert re.match(r"FAIL: .*REDIS_URL", (await examine(REDIS_URL=redis.url))["Redis"])


async def test_github_from_a_low_budget_to_a_revoked_token(github, services, history, examine):
    github.add_repository("acme/core", history().path, private=True)
    await services.tracking.sync_source(OPERATOR, "acme/core", no_progress)
    assert (await examine())["GitHub access"].startswith("ok")
    github.repositories.clear()
    github.meter.spend(github.access.caller(github.token), "core", cost=4900)
    found = await examine()
    assert found["GitHub access"].startswith("FAIL: The credentials cannot read acme/core")
    assert re.match(r"warn: \d+ of 5,000", found["GitHub budget"])
    github.meter.limits.clear()
    assert "no rate limit" in (await examine())["GitHub budget"]
    github.revoke(github.token)
    assert "renew the token" in (await examine())["GitHub budget"]
    assert "set GITHUB_TOKEN" in (await examine(GITHUB_TOKEN=""))["GitHub access"]


async def test_the_model(examine):
    pytest.importorskip("pydantic_ai", reason="needs the `model` extra")
    async with FakeModel() as model:
        model.answer = lambda asked: {"word": asked.data}
        found = await examine(COMMITCARD_MODEL="openai:stand-in", COMMITCARD_MODEL_URL=model.url)
        assert found["Model"].startswith("ok")
        model.status = 401
        assert re.match(r"FAIL: .*COMMITCARD_MODEL_API_KEY", (await examine())["Model"])
