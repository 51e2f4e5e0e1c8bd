"""Questions about one change, and the search behind them, by words alone."""

import pytest

from bot.access import MEMBERS
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.services.questions.runner import Asker
from handlers.cli.json_output import answer_json
from tests.fakes.history import ADA, BORIS, code, git
from tests.templates import built_once

SAM = "Sam Security <sam@acme.test>"
PER_ROUTE = "Wrapping every handler cost a fifth of the CPU, because each one took the lock."
# Label, author, month of 2026, message, files.
COMMITS = [
    ("proxy", ADA, 1, "feat: add a reverseproxy module (#1)", {"src/reverseproxy/proxy.py": code(200)}),
    ("colors", BORIS, 1, "feat: use colorama for colours (#2)", {"src/term.py": code(60, "tint")}),
    ("retries", BORIS, 2, "fix: retries never stop (#3)\n\nCloses #40.", {"src/client.py": code(8, "tries")}),
    ("metrics", ADA, 2, f"perf: collect metrics per route (#4)\n\n{PER_ROUTE}", {"src/metrics.py": code(30, "m")}),
    ("sockets", SAM, 3, "feat: add socket activation (#5)", {"src/sockets.py": code(90, "fd")}),
    (
        "revert",
        ADA,
        3,
        'Revert "feat: add socket activation (#5)" (#6)\n\nIt hangs on start, because nothing closes the listener.',
        {"src/sockets.py": None},
    ),
    ("plain", ADA, 4, "chore: drop colorama (#7)", {"src/term.py": code(5, "plain")}),
    (
        "headers",
        BORIS,
        4,
        "fix: keep upstream headers (#8)\n\nA regression from #1.",
        {"src/reverseproxy/h.py": code(9)},
    ),
    ("paths", BORIS, 5, "fix: reject path traversal in uploads (#9)", {"src/uploads.py": code(7, "safe")}),
    ("config", ADA, 5, "feat!: read the config from TOML (#10)", {"src/config.py": code(70, "key")}),
    ("py38", ADA, 5, "chore: drop Python 3.8 (#11)", {"setup.cfg": "python = 3.9\n"}),
    ("py39", BORIS, 6, "chore: drop Python 3.9 (#12)", {"setup.cfg": "python = 3.10\n"}),
    ("limit", BORIS, 6, "feat: limit open connections (#13)", {"src/pool.py": code(80, "slot")}),
]
TAGS = {"v1.0.0": "metrics", "v1.1.0": "headers"}


@pytest.fixture
@built_once
async def labels(history, sync):
    repository = history()
    shas = repository.commits(
        [
            {"message": message, "files": files, "by": author, "at": f"2026-{month:02}-{day:02}T12:00Z"}
            for day, (_, author, month, message, files) in enumerate(COMMITS, 1)
        ]
    )
    by_label = dict(zip((row[0] for row in COMMITS), shas, strict=True))
    for name, label in TAGS.items():
        git(repository.path, "tag", name, by_label[label])
    await sync(repository)
    return {sha: label for label, sha in by_label.items()}


@pytest.fixture
def converse(labels, services):
    """Gives the last answer of a conversation as JSON, with labels for hashes."""

    async def converse(questions):
        state = ConversationState()
        for question in questions.split(" > "):
            answer, state = await services.questions.ask(question, decode_state(encode_state(state)), Asker(MEMBERS))
        return answer_json(answer) | {"shas": [labels[sha] for sha in answer.shas]}

    return converse


ANSWERED = [
    # Words are stemmed, joined and split.
    ("who knows retry?", "retries", "Ask Boris Okafor first"),
    ("what changed in the reverse proxy in April 2026?", "headers", "Keep upstream headers"),
    ("which change capped the number of connections?", "limit", "Limit open connections"),
    # One change.
    ("how come core collects metrics per route now?", "metrics", PER_ROUTE),
    ("what is #4 about?", "metrics", PER_ROUTE),
    ("tl;dr https://github.com/acme/core/pull/4", "metrics", PER_ROUTE),
    ("what closed issue 40?", "retries", "#40 was closed by this change"),
    ("who got rid of colorama?", "plain", "by Ada Lindqvist"),
    ("who reverted Sam's socket activation?", "revert", "by Ada Lindqvist"),
    ("who brought in colorama?", "colors", "by Boris Okafor"),
    ("when did we drop Python 3.8?", "py38", "11 May 2026"),
    ("when did we drop Python 3.8? > and 3.9?", "py39", "by Boris Okafor"),
    ("why was src/pool.py added?", "limit", "Its author wrote no more than the title"),
    ("our uploads allowed path traversal. where was that fixed?", "paths", "Reject path traversal"),
    ("which commit broke the upstream headers?", "headers proxy", "names as its cause Add a reverseproxy module"),
    # Releases and marks.
    ("which release first had per route metrics?", "metrics", "First released in v1.0.0"),
    ("we are on v1.0.0. what is the minimum version for the upstream headers fix?", "headers", "in v1.1.0"),
    ("is the connection limit released yet?", "limit", "Not yet released"),
    ("we're on 1.0.0, what do we get by going to 1.1.0?", "headers plain revert sockets", "v1.0.0..v1.1.0"),
    ("any security fixes in core?", "paths", "1 security change"),
    ("any breaking changes?", "config", "TOML"),
    # Follow-ups.
    ("what was reverted in March 2026? > whose commit was undone?", "revert sockets", "by Sam Security"),
    ("who added socket activation? > when was it backed out?", "revert sockets", "nothing closes the listener"),
    ("who brought in colorama? > is that still around?", "colors plain", "Drop colorama"),
    ("list Boris's fixes > the second one", "headers", "Keep upstream headers"),
    ("list Boris's fixes > the second one > and the top one?", "paths", "Reject path traversal"),
    ("list Boris's fixes > the second one > what are the other two?", "paths retries", "Retries never stop"),
    ("list Boris's fixes > which of those is about uploads?", "paths", "Reject path traversal"),
    ("what did Ada do in January 2026? > what is #13?", "limit", "by Boris Okafor"),
    ("what is #9? > what else did he do that month?", "paths", "in May 2026"),
    ("who knows the reverse proxy? > who else?", "headers", "leaving out Ada Lindqvist"),
    ("Ada's out until August, who knows the reverse proxy?", "headers", "Ask Boris Okafor first"),
    ("where does the reverse proxy code live?", "headers proxy", "src/reverseproxy"),
    # What is asked counts, whatever is said around it.
    ("I have a 1:1 with Boris tomorrow, what did he do in June 2026?", "limit py39", "Boris Okafor landed 2"),
    ("how many commits did Ada land in February 2026, and what was the biggest?", "metrics", "biggest"),
    ("how mnay comits did boris okafor land in june 2026", "limit py39", "Boris Okafor landed 2"),
    ("¿quién eliminó colorama?", "plain", "by Ada Lindqvist"),
    ("colorama 是谁删除的？", "plain", "by Ada Lindqvist"),
]


@pytest.mark.parametrize(("questions", "commits", "words"), ANSWERED, ids=[each[0] for each in ANSWERED])
async def test_a_question_finds_its_change(converse, questions, commits, words):
    answer = await converse(questions)
    assert (answer["answered"], sorted(answer["shas"])) == (True, commits.split()), answer["text"]
    assert words in answer["text"]


@pytest.mark.parametrize(
    ("questions", "words"),
    [
        ("who wrote core's MQTT broker?", "matches “MQTT broker”"),
        ("who knows the payroll export?", "matches “payroll"),
        ("what did Ada do on Haskell?", "matches “Haskell”"),
        ("who reverted the connection limit?", "try other words"),
        ("what is #999?", "matches “#999”"),
        ("what is in v7.0.0?", "no release called “v7.0.0”"),
        ("which commit caused the endless retries?", "names no cause"),
        ("who added the metrics? > who wrote the MQTT broker? > when was that?", "I have shown nothing"),
        ("who knows retries? > who knows MQTT? > who else?", "I have shown nothing"),
        ("what did Ada do on MQTT in May 2026? > and April?", "April 2026 matches “MQTT”"),
        ("list Boris's fixes > the fifth one", "I have shown nothing"),
    ],
)
async def test_what_matches_nothing_is_never_answered_with_something_else(converse, questions, words):
    answer = await converse(questions)
    assert (answer["answered"], answer["shas"], answer["people"]) == (False, [], []), answer["text"]
    assert words in answer["text"]


async def test_a_change_is_released_by_its_backport(history, sync, services):
    repository = history()
    base = repository.commit("Start", at="2026-01-01T12:00Z")
    repository.commit("feat: add zstd compression (#5)", at="2026-02-01T12:00Z")
    copy = repository.commit("[PR #5 backport] Add zstd (#6)", on="1.x", after=base, at="2026-02-02T12:00Z")
    repository.commit("Merge branch '1.x'", {}, merge=copy, at="2026-02-03T12:00Z")
    git(repository.path, "tag", "v1.1.0", copy)
    await sync(repository)
    answer, _ = await services.questions.ask("which version has #5?", ConversationState(), Asker(MEMBERS))
    assert "First released in v1.1.0, of 2 Feb 2026, as the backport #6" in answer_json(answer)["text"]


@pytest.mark.parametrize(
    "survey",
    [
        *("what did everyone work on?", "which repositories are most active?", "who is new?", "list the features"),
        *("any security fixes?", "which files have only one author?", "what shipped recently?"),
        *("what was the biggest change?", "what kinds of commits are there?"),
    ],
)
async def test_a_survey_after_one_change_is_not_about_that_change(converse, survey):
    assert await converse(f"who added colorama? > {survey}") == await converse(survey)
