import json

import pytest

from bot.sources.github.webhooks import EVENTS, read_webhook
from tests.fakes.github.webhooks import signed

pytestmark = pytest.mark.contract


@pytest.fixture(scope="module")
def examples(node_modules):
    index = json.loads((node_modules / "@octokit/webhooks-examples/api.github.com/index.json").read_bytes())
    return {event["name"]: event["examples"] for event in index}


def cue(event, payload):
    return read_webhook("secret", *signed("secret", event, json.dumps(payload).encode()))


def names_its_repository(event, payload):
    found, repository = cue(event, payload), payload["repository"]
    return (found.repository_id, found.repository_name) == (repository["id"], repository["full_name"])


def test_pushes_of_branches_and_tags_are_cues(examples):
    cued = {(push["ref"], cue("push", push) is not None) for push in examples["push"]}
    assert cued == {("refs/heads/master", True), ("refs/tags/simple-tag", True)}


def test_every_repository_event_is_a_cue(examples):
    assert {"renamed", "transferred", "privatized"} <= {payload["action"] for payload in examples["repository"]}
    assert all(names_its_repository("repository", payload) for payload in examples["repository"])


@pytest.mark.parametrize("event", ["pull_request", "pull_request_review"])
def test_a_pull_request_is_a_cue_once_merged(examples, event):
    assert {cue(event, payload) for payload in examples[event]} == {None}
    for payload in examples[event]:  # None of the examples is merged.
        assert "merged_at" in payload["pull_request"]
        merged = payload["pull_request"] | {"merged_at": "2026-03-10T12:00:00Z"}
        assert names_its_repository(event, payload | {"pull_request": merged})


def test_other_events_are_ignored(examples):
    assert {cue(event, payload) for event in examples.keys() - EVENTS for payload in examples[event]} == {None}
