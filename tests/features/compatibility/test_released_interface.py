"""All that a release offered to programs. These lists only grow: nothing in them may be removed or changed."""

import csv
import json

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

from bot import metrics
from bot.jobs.queue import Job, JobOutcome
from config.loading import load_settings
from config.settings import variables
from handlers.cli.main import app
from handlers.serve import running_bot
from tests.fakes.history import ADA, BORIS

FORMATS = "--json --markdown --blocks"
SUBCOMMANDS = {
    "ask": f"--as {FORMATS}",
    "correct": "--kind --ai --no-ai",
    "digest": f"--period --thread --post {FORMATS}",
    "export": "--format",
    "manifest": "--url",
    "people erase": "--yes",
    "profile": f"--history --why --rewrite {FORMATS}",
    "sync": "--as --public --private",
    **dict.fromkeys(("backup", "chat", "doctor", "log", "serve", "start", "status", "untrack", "worker"), ""),
    **dict.fromkeys(("people hide", "people merge", "people show", "people split", "people unhide"), ""),
}
MEASURES = ("correctness", "maintainability", "architecture", "performance", "ai_usage")
DIGEST_TOTALS = "commits contributors features bugs lines"
EXPORT_COLUMNS = "sha repository person_id person bot landed_at kind lines subject kind_reason"
# For each command, the keys at each path. A path runs through a list's first item.
JSON_KEYS = {
    ("profile", "Ada Lindqvist", "--json"): {
        "": "person period summary totals months repositories languages skills network quality model_rated",
        "person": "id name login company avatar_url",
        "period": "start end",
        "totals": "commits co_authored features bugs feature_share lines active_months pull_requests reviews",
        "months": "month commits features bugs lines summary skills shas",
        "repositories": "name commits first_month last_month active_months languages skills",
        "network": "shared_repositories organization same_organization collaborators",
        "network collaborators": "name reason",
        **{f"quality {measure}": "score basis small_sample" for measure in MEASURES},
    },
    ("digest", "--period", "2026-03", "--json"): {
        "": "period summary totals previous_totals newcomers thanks repositories stale",
        "period": "start end",
        "totals": DIGEST_TOTALS,
        "previous_totals": DIGEST_TOTALS,
    },
    ("ask", "who is new?", "--json"): {"": "answered text value people shas read_as suggestions"},
    ("export", "--format", "jsonl"): {"": EXPORT_COLUMNS},
}
# Each with a value other than its default.
SETTINGS = {
    "SLACK_BOT_TOKEN": "xoxb-1",
    "SLACK_APP_TOKEN": "xapp-1",
    "SLACK_SIGNING_SECRET": "secret",
    "GITHUB_TOKEN": "token",
    "GITHUB_APP_ID": "1",
    "GITHUB_APP_PRIVATE_KEY": "key.pem",
    "GITHUB_APP_INSTALLATION_ID": "1",
    "GITHUB_WEBHOOK_SECRET": "secret",
    "DATABASE_URL": "postgresql://127.0.0.1/cards",
    "REDIS_URL": "redis://127.0.0.1/0",
    "COMMITCARD_SLACK_API_URL": "http://127.0.0.1/api",
    "COMMITCARD_COMMAND": "/built",
    "COMMITCARD_ADMINS": "U1,U2",
    "COMMITCARD_GITHUB_URL": "http://127.0.0.1",
    "COMMITCARD_GITHUB_API_URL": "http://127.0.0.1/api/v3",
    "COMMITCARD_OFFLINE": "false",
    "COMMITCARD_REFRESH_MINUTES": "0.5",
    "COMMITCARD_REPOSITORY_LIMIT_MB": "1",
    "COMMITCARD_CLONE_LIMIT_MB": "1",
    "COMMITCARD_LOOK_UP_DISK_MB": "1",
    "COMMITCARD_LOOK_UPS_PER_HOUR": "1",
    "COMMITCARD_TIMEZONE": "Europe/Oslo",
    "COMMITCARD_BOTS": "Release Train",
    "COMMITCARD_AI_TOOLS": "Scribe",
    "COMMITCARD_SKILLS": '{"Billing": ["invoice"]}',
    "COMMITCARD_QUALITY": "person",
    "COMMITCARD_MODEL": "openai:small",
    "COMMITCARD_MODEL_URL": "http://127.0.0.1/v1",
    "COMMITCARD_MODEL_API_KEY": "key",
    "COMMITCARD_MODEL_DAILY_TOKENS": "1",
    "COMMITCARD_MODEL_TIMEOUT_SECONDS": "1",
    "COMMITCARD_REVIEW_DIFFS": "true",
    "COMMITCARD_DATA_DIR": "elsewhere",
    "COMMITCARD_HOST": "::1",
    "COMMITCARD_PORT": "1",
    "COMMITCARD_LOG_FORMAT": "json",
    "COMMITCARD_DEBUG": "true",
}
ROUTES = {
    ("GET", "/healthz"): 200,
    ("GET", "/readyz"): 200,
    ("GET", "/metrics"): 200,
    ("POST", "/slack/events"): 401,
    ("POST", "/github/webhook"): 401,
}
METRICS = {
    "commitcard_reply_seconds_count": set(),
    "commitcard_job_seconds_count": {"name", "outcome"},
    "commitcard_problems_total": {"level"},
    "commitcard_up": {"dependency"},
    "commitcard_repositories": {"state"},
    "commitcard_oldest_fetch_seconds": set(),
}


@pytest.mark.parametrize(("words", "flags"), SUBCOMMANDS.items())
def test_subcommands_and_flags(words, flags):
    command = get_command(app)
    for word in words.split():
        command = command.commands[word]
    assert set(flags.split()) <= {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}


@pytest.fixture
def core(history, run):
    repository = history()
    repository.paging = repository.commit("feat: add paging (#7)", at="2026-02-10T12:00Z")
    repository.commit(f"fix: stop paging at the end\n\nCo-authored-by: {ADA}", by=BORIS)
    repository.commit("feat: add sorting", by="nightowl <owl@home.test>")
    run("sync", repository.path, "--as", "acme/core")
    return repository


@pytest.mark.parametrize("arguments", JSON_KEYS, ids=lambda arguments: arguments[0])
def test_json_keys(core, run, arguments):
    printed = json.loads(run(*arguments).stdout.splitlines()[0])
    for path, keys in JSON_KEYS[arguments].items():
        found = printed
        for key in path.split():
            found = found[key][0] if isinstance(found[key], list) else found[key]
        assert set(keys.split()) <= found.keys(), path


def test_csv_columns_keep_their_places(core, run):
    header = next(csv.reader(run("export", "--format", "csv").stdout.splitlines()))
    assert " ".join(header).startswith(EXPORT_COLUMNS)


def test_exit_statuses(core, run):
    done = ("status", "log", "sync", "digest --period 2020-01", "ask who?", "backup copy.db", "people show nightowl")
    done += (f"correct {core.paging} --kind docs --ai", "people merge nightowl boris@acme.test")
    done += ("people split owl@home.test", "people hide nightowl", "people unhide nightowl")
    done += ("people erase nightowl --yes", "people erase Boris Okafor")
    failed = ("profile nobody", "digest acme/other", "digest --period never", "ask who? --as nobody", "untrack a/b")
    failed += ("correct 0000000 --ai", "people show nobody", "people hide nobody", "people erase nobody --yes")
    failed += ("people merge a b", "profile ada@acme.test --rewrite", "sync ./absent", "backup copy.db")
    for status, lines in enumerate((done, failed, ("profile", "correct 0000000", "digest --json --thread"))):
        for line in lines:
            printed = run(*line.split(), status=status)
            assert not (status and printed.stdout), line
    run("untrack", "acme/core")
    for line, status in {"status": 0, "export": 0, "profile ada": 1, "digest": 1, "ask who?": 1}.items():
        assert run(*line.split(), status=status).stdout == ""


@pytest.mark.parametrize(("name", "value"), SETTINGS.items())
def test_settings(monkeypatch, name, value):
    before = getattr(load_settings(), variables()[name])
    monkeypatch.setenv(name, value)
    assert getattr(load_settings(), variables()[name]) != before


async def test_routes_and_metrics(slack, install):
    slack_settings = {"slack_bot_token": slack.bot_token, "slack_api_url": slack.api_url}
    services = await install(**slack_settings, slack_signing_secret="secret", github_webhook_secret="secret", port=0)
    metrics.job_seconds.labels("refresh", "done")
    metrics.problems.labels("warning")
    async with running_bot(services) as address, aiohttp.ClientSession(address) as session:
        assert {route: (await session.request(*route)).status for route in ROUTES} == ROUTES
        families = text_string_to_metric_families(await (await session.get("/metrics")).text())
    labels = {sample.name: set(sample.labels) for family in families for sample in family.samples}
    assert {name: labels.get(name) for name in METRICS} == METRICS
    assert set(Job) >= {"refresh", "survey", "look_up", "deliver", "post_digests", "rewrite"}
    assert set(JobOutcome) >= {"done", "failed", "broke"}
