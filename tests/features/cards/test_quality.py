"""Skills and quality on a card: who sees them, and the way to their commits."""

import json

import pytest

from bot.access import MEMBERS, PUBLIC
from bot.analysis.quality import QualityMeasure
from config.loading import BadSettings, load_settings
from tests.fakes.history import BORIS, code
from tests.templates import built_once


@pytest.fixture
@built_once
async def core(history, sync):
    repository = history()
    repository.first = repository.commit("feat: add paging (#7)", {"src/Pages.tsx": code(9)}, at="2026-02-10T12:00Z")
    repository.commit("feat: add search (#8)\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    repository.commit("feat: add sorting (#9)\n\nCo-authored-by: Helper <helper@acme.test>")
    repository.commit(f"ci: cache the image (#10)\n\nCo-authored-by: {BORIS}", {"Dockerfile": "FROM scratch\n"})
    await sync(repository, public=True)
    return repository


def revert_paging(repository):
    repository.commit(f"Drop paging (#11)\n\nThis reverts commit {repository.first}.", by=BORIS, at="2026-04-01T12:00Z")


async def test_a_revert_counts_against_the_month_of_what_it_reverts(core, sync, profile):
    revert_paging(core)
    await sync(core, public=True)
    scores = [(await profile(f"Ada Lindqvist {period}")).quality.scores for period in ("", "2026-02", "2026-03")]
    assert [each[QualityMeasure.CORRECTNESS].percent for each in scores] == [67, 0, 100]


async def test_a_revert_in_a_private_repository_does_not_show_to_a_guest(history, sync, profile):
    repository = history()
    repository.first = repository.commit("feat: add paging (#7)")
    mirror = history("mirror")
    mirror.commit("feat: add paging (#7)", {"src/part1.py": code(2, "core1")})
    revert_paging(repository)
    await sync(repository, "acme/internal")
    await sync(mirror, public=True)
    for audience, expected in ((MEMBERS, 0), (PUBLIC, 100)):
        ada = await profile("Ada Lindqvist", audience)
        assert ([each.sha for each in ada.commits], ada.quality.scores[QualityMeasure.CORRECTNESS].percent) == (
            [repository.first],
            expected,
        )


async def test_every_skill_collaborator_and_measure_opens_to_its_commits(core, sync, slack, serving):
    revert_paging(core)
    await sync(core, public=True)
    user = slack.add_user("mira")
    async with serving():
        card = await (await user.command("/profile ada lindqvist")).reply()
        assert "Correctness" not in card.plain
        quality = await (await user.click(card, "Quality")).reply()
        assert "Correctness: 2 of 3 commits" in quality.plain
        assert "%" not in quality.plain and "Performance" not in quality.plain
        page = await (await user.click(quality, "Architecture")).reply()
        for label, expected in {
            "React · 1 commit": "Add paging (#7)",
            "Work with Boris Okafor": "Cache the image (#10)",
            "Correctness": "reverted by #11",
            "AI usage": "declares Claude",
        }.items():
            page = await (await user.choose(page, label)).reply()
            assert expected in page.plain


async def test_a_shared_card_has_no_quality(core, slack, serving):
    user = slack.add_user("mira")
    channel = slack.add_channel("team", [user])
    async with serving():
        card = await (await user.command("/profile ada lindqvist", channel)).reply()
        await user.click(card, "Share to channel")
        (shared,) = await slack.until(lambda: [each for each in slack.posted if not each.visible_to], "the shared card")
    assert "Skills. " in shared.plain
    assert not any(word in shared.plain for word in ("Quality", "Correctness", "AI usage"))


async def test_json_has_skills_network_and_all_five_measures(core, commitcard, monkeypatch):
    monkeypatch.setenv("COMMITCARD_AI_TOOLS", "helper@acme.test")
    monkeypatch.setenv("COMMITCARD_SKILLS", '{"Search": ["search"]}')
    card = json.loads(commitcard("profile", "Ada Lindqvist", "--json").stdout)
    assert card["skills"] == card["repositories"][0]["skills"] == ["CI/CD", "Docker", "React", "Search"]
    assert card["months"][1]["skills"] == ["React"]
    assert [each["name"] for each in card["network"]["collaborators"]] == ["Boris Okafor"]
    assert {name: (each["score"], each["basis"]) for name, each in card["quality"].items()} == {
        "correctness": (100, 3),
        "maintainability": (67, 3),
        "architecture": (100, 3),
        "performance": (None, 0),
        "ai_usage": (50, 4),
    }


async def test_nobody_means_nowhere(core, commitcard, monkeypatch):
    monkeypatch.setenv("COMMITCARD_QUALITY", "nobody")
    assert json.loads(commitcard("profile", "Ada Lindqvist", "--json").stdout)["quality"] is None
    shown = commitcard("profile", "Ada Lindqvist", "--markdown").stdout
    shown += commitcard("profile", "Ada Lindqvist", "--why").stdout
    assert "React" in shown
    assert not any(word in shown for word in ("Quality", "Correctness", "AI usage", "Claude"))


@pytest.mark.parametrize(
    ("name", "value"),
    [("QUALITY", "managers"), ("SKILLS", "Billing"), ("SKILLS", '{"": ["a"]}'), ("SKILLS", '{"Billing": 3}')],
)
def test_a_wrong_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(f"COMMITCARD_{name}", value)
    with pytest.raises(BadSettings, match=f"COMMITCARD_{name} is not valid"):
        load_settings()


async def test_a_long_career_keeps_its_chart_in_slack(history, sync, slack, serving):
    for name in ("billing", "search", "accounts", "reports", "github_factory"):
        repository = history(name)
        repository.commits(
            [
                {
                    "message": f"{('feat', 'fix', 'docs')[n % 3]}: handle case {n} (#{n})\n\nCo-authored-by: {who}",
                    "files": {f"src/{name}/Case{n}.tsx": code(n, name)},
                    "at": f"{2021 + n // 12}-{n % 12 + 1:02}-10T12:00Z",
                }
                for n, who in enumerate([BORIS, "Chen Wei <chen@acme.test>", "Dana Ruiz <dana@acme.test>"] * 19, 1)
            ]
        )
        await sync(repository, f"acme/{name}")
    async with serving():
        card = await (await slack.add_user("mira").command("/profile ada lindqvist")).reply()
    assert "data_visualization" in [block["type"] for block in card.blocks]
    assert "cut short" not in card.plain
    assert "2021 · 55 commits" in card.options
