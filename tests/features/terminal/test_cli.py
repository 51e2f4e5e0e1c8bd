"""The commands, their messages and their exit statuses."""

import json
import subprocess
import sys

import pytest

from tests.conftest import COMMITCARD
from tests.fakes.history import git


def test_a_first_session_with_the_real_command(history):
    def commitcard(*arguments):
        done = subprocess.run([*COMMITCARD, *arguments], capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout, done.stderr

    repository = history()
    repository.commit("feat: add café search", by="Zoë Kröger <zoe@acme.test>")
    assert commitcard("sync", repository.path) == (0, "", "core is up to date: 1 commit on main.\n")
    status, card, _ = commitcard("profile", "zoe", "kroger")
    assert status == 0 and "Zoë Kröger" in card
    status, _, error = commitcard("profile", "quentin")
    assert status == 1 and "know nobody" in error


def test_help_loads_nothing_heavy():
    script = "import sys, handlers.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sqlalchemy", "pydantic", "aiohttp", "slack_bolt", "docket"} & set(loaded)


@pytest.mark.parametrize(("command", "status"), [("status", 0), ("sync", 0), ("profile ada", 1)])
def test_an_empty_installation_says_how_to_start(run, command, status):
    assert "commitcard sync owner/name" in run(*command.split(), status=status).stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("profile Quentin Blake", "nobody called “Quentin Blake”"),
        ("profile Ada Lindqvist 2026-02-30", "“2026-02-30” is not a date"),
        ("sync ./absent", "no folder at ./absent"),
        ("sync -- -x", "starts with a dash"),
        ("sync repositories/core --as a:b", "cannot name a repository"),
        ("untrack acme/other", "“acme/other” is not tracked"),
        ("serve", "SLACK_BOT_TOKEN is not set"),
    ],
)
def test_what_cannot_be_done_gets_one_line_and_loses_nothing(core, run, command, cause):
    before = run("export").stdout
    done = run(*command.split(), status=1)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert (done.stdout, run("export").stdout) == ("", before)


@pytest.mark.parametrize(
    "command",
    [
        "profile",
        "profile ada --json --markdown",
        "profile ada --history --why",
        "sync --as acme/core",
        "sync --public",
        "export --format xml",
        "manifest --url bot.test",
        "nonsense",
    ],
)
def test_wrong_usage_exits_with_two(run, command):
    assert "Usage:" in run(*command.split(), status=2).stderr


def test_a_wrong_setting_is_one_sentence(run, monkeypatch):
    monkeypatch.setenv("COMMITCARD_TIMEZONE", "Mars/Olympus")
    assert run("status", status=1).stderr.startswith("COMMITCARD_TIMEZONE is not valid")


def test_a_near_name_is_offered_in_a_form_that_can_be_typed(core, run):
    offer = run("profile", "Ada", "Lindkvist", status=1).stderr
    typed = next(word for word in offer.split() if word.startswith("person:"))
    assert "Ada Lindqvist" in offer and "Ada Lindqvist" in run("profile", typed).stdout


def test_sync_refreshes_everything_and_one_failure_stops_nothing(history, run, tmp_path):
    gone, kept = history("gone"), history("kept")
    kept.commit("Begin")
    assert "gone is empty" in run("sync", gone.path, kept.path).stderr
    gone.path.rename(tmp_path / "away")
    kept.commit("Go on")
    assert "kept is up to date: 2 commits on main. (1 new)" in run("sync", status=1).stderr
    assert "the last sync failed" in run("status").stdout


def test_a_repository_stays_public_or_private_until_told_otherwise(core, run):
    for flags, word in (((), "private"), (("--public",), "public"), ((), "public"), (("--private",), "private")):
        run("sync", core.path, *flags)
        assert f"acme/core · {word} · 2 commits on main" in run("status").stdout


@pytest.mark.parametrize(
    "typed",
    [
        "acme/core",
        "{path}",
        "repositories/core/",
    ],
)
def test_untrack_takes_whatever_sync_took(core, run, typed):
    assert "acme/core is no longer tracked" in run("untrack", typed.format(path=core.path)).stderr
    assert run("export").stdout == ""


def test_chat_takes_what_slack_would_and_numbers_for_buttons(core, run):
    def chat(*lines):
        return run("chat", stdin="\n".join(lines)).stdout.replace("\xa0", " ")

    assert "[1] Full history" in chat("/profile ada lindqvist")
    assert "Ada Lindqvist · Full history" in chat("ada lindqvist", "", "ada lindqvist 2026-14", "1")
    assert "Share" not in chat("ada lindqvist")
    assert "Tracking 1 repository" in chat("99", "status")
    assert chat("exit", "status") == ""


def test_start_without_tokens_shows_a_card_from_this_checkout_and_the_way_to_slack(history, run, monkeypatch, tmp_path):
    repository = history()
    repository.commit("feat: add paging")
    git(tmp_path, "clone", "--quiet", repository.path, "checkout")
    monkeypatch.chdir(tmp_path / "checkout")
    done = run("start")
    assert "Ada Lindqvist" in done.stdout and "paging" in done.stdout
    assert "SLACK_BOT_TOKEN" in done.stderr


def test_the_manifest_follows_the_commands_name_and_the_mode(run, monkeypatch):
    monkeypatch.setenv("COMMITCARD_COMMAND", "built")
    by_socket, by_http = (json.loads(run("manifest", *more).stdout) for more in ((), ("--url", "https://bot.test/")))
    assert [each["settings"]["socket_mode_enabled"] for each in (by_socket, by_http)] == [True, False]
    [command] = by_http["features"]["slash_commands"]
    assert (command["command"], command["url"]) == ("/built", "https://bot.test/slack/events")
    assert by_http["settings"]["interactivity"]["request_url"] == command["url"]


def test_the_agent_view_is_added_only_on_request(run):
    plain, agent = (json.loads(run("manifest", *more).stdout) for more in ((), ("--agent",)))
    for manifest, is_agent in ((plain, False), (agent, True)):
        assert ("agent_view" in manifest["features"]) == is_agent
        assert ("assistant:write" in manifest["oauth_config"]["scopes"]["bot"]) == is_agent
