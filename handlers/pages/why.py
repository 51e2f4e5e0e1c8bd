"""Lay out how each figure on a card was counted, and the commits behind it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.analysis.periods import day_label
from bot.records import ExclusionReason, JoinReason
from bot.reports.profile import Profile
from bot.writing.nouns import COMMITS, FEATURES, FIXES, KINDS, REVIEWS
from bot.writing.prose import Prose, joined, listed, plain, pluralize, prose, strong
from handlers.commands.types import ShowCorrections, ShowProfile, View
from handlers.pages.card import title_of
from handlers.pages.citations import Citations
from handlers.pages.elements import Bullets, Button, Controls, Heading, Listed, Menu, Page, Subheading, paged, some_of
from handlers.pages.network import collaborator_evidence, network_rule
from handlers.pages.quality import WORDING, measure_evidence, ratings_evidence

_MAX_TOPICS = 25
_OPTION_SIZE = 160
_MAX_OPTION_VALUE = 150
_LEFT_OUT = {
    ExclusionReason.EXPORT: "in exported pictures",
    ExclusionReason.LFS: "in pointers to files in LFS",
    ExclusionReason.NOTEBOOK_OUTPUT: "of notebook output",
    ExclusionReason.IGNORED_BY_BLAME: "in commits that .git-blame-ignore-revs lists",
    ExclusionReason.SUBTREE: "in imported subtrees",
    ExclusionReason.REPEATED: "in copies of earlier commits",
}
JOINED_BY = {
    JoinReason.MAILMAP: "the repository's mailmap",
    JoinReason.ACCOUNT: "the same GitHub account",
    JoinReason.ADDRESS: "the same address",
    JoinReason.NAME: "a matching name",
    JoinReason.ADMIN: "an admin",
}


class EvidenceSection(NamedTuple):
    label: str
    evidence: Callable[[], Iterable[Listed]]


def _sections_of(profile: Profile) -> dict[str, EvidenceSection]:
    """List the sections that Why can open. Buttons in old messages hold these keys, so their form cannot change."""
    citations = Citations(profile)
    topics = {}
    if quality := profile.quality:
        for measure in quality.scores:
            topics[measure.value] = EvidenceSection(
                WORDING[measure].title, partial(measure_evidence, measure, quality, citations)
            )
    if profile.ratings:
        topics["model-rated"] = EvidenceSection(
            "Model-rated commits", partial(ratings_evidence, profile.ratings, citations)
        )
    for other in profile.network.collaborators:
        evidence = partial(collaborator_evidence, other, profile.person.name, citations)
        topics[f"with-{other.id}"] = EvidenceSection(f"Work with {other.name}", evidence)
    for name, shas in profile.skills.items():
        label = f"{name} · {COMMITS.amount(len(shas))}"
        topics[f"skill-{name}"] = EvidenceSection(label, partial(skill_evidence, name, profile, citations))
    return topics


def why_page(
    profile: Profile, zone_name: str, number: int | None, topic: str = "", *, may_correct: bool = False
) -> Page:
    """Lay out the figures, or one topic from the menu. With no page number, everything."""
    topics = _sections_of(profile)
    topic = topic if topic in topics else ""  # an old button's topic may be gone
    elements = list(topics[topic].evidence() if topic else _figures(profile, zone_name))
    if number is None:
        elements += [element for each in topics.values() for element in each.evidence()]
    here = ShowProfile(profile.person.id, profile.period, View.WHY, topic=topic)
    buttons = [Button("All commits", replace(here, topic=""))] if topic else []
    buttons += [Button("Correct", ShowCorrections(here.person, here.period))] if may_correct else []
    buttons.append(Button("Back to the card", ShowProfile(here.person, here.period)))
    options = [Button(each.label, replace(here, topic=key)) for key, each in topics.items()][:_MAX_TOPICS]
    # A long range of tags can make a command longer than Slack takes in a menu.
    options = [option for option in options if len(option.value) <= _MAX_OPTION_VALUE]
    menu = [Controls([], Menu("Commits behind…", options))] if options and number else []
    body = paged(elements, number, lambda page: replace(here, page=page), buttons, reserved=_OPTION_SIZE * len(options))
    title = f"{title_of(profile)} · Why these numbers"
    return Page(title, [Heading(title), *menu, *body])


def _figures(profile: Profile, zone_name: str) -> list[Listed]:
    return [Bullets(list(_rules(profile, zone_name))), *_commits(profile), *_pull_requests(profile)]


def _rules(profile: Profile, zone_name: str) -> Iterator[Prose]:
    tally = profile.tally
    yield prose(
        strong(f"{COMMITS.amount(tally.commits)}. "),
        f"Non-merge commits, each counted once, in the month ({zone_name}) in which it first reached a shared branch.",
    )
    if tally.feature_share is not None:
        features, fixes = FEATURES.amount(tally.features), FIXES.amount(tally.bugs)
        yield prose(
            strong(f"{tally.feature_share}% feature share. "), f"{features} against {fixes}; other kinds are left out."
        )
    yield prose(
        strong(f"{pluralize(tally.lines, 'line')}. "),
        "Added plus deleted; moving a file counts nothing.",
        _left_out(profile),
    )
    if profile.co_authored:
        yield prose(
            strong(f"{len(profile.co_authored):,} co-authored. "), "Named in a trailer, and in no other figure."
        )
    if profile.reviewed:
        yield prose(
            strong(f"{REVIEWS.amount(len(profile.reviewed))}. "),
            "Others' merged pull requests, each once, dated by the first review.",
        )
    if profile.skills:
        yield prose(strong("Skills. "), "Named in a commit's subject, or shown by at least a fifth of what it changed.")
    if profile.network.collaborators or profile.network.shared_repositories:
        yield network_rule()
    if joins := profile.person.joins:
        names = f", also signed {some_of(profile.person.other_names, 5)}," if profile.person.other_names else ""
        reasons = plain(listed([JOINED_BY[reason] for reason in JoinReason if reason in joins]))
        yield prose(
            strong("One person. "), f"Commits under several names or addresses{names} were joined by {reasons}."
        )


def _left_out(profile: Profile) -> str:
    parts = [
        pluralize(files, f"{reason} change")
        if reason in (ExclusionReason.BINARY, ExclusionReason.SUBMODULE)
        else f"{pluralize(lines, 'line')} {_LEFT_OUT.get(reason, f'in {reason} files')}"
        for reason, (files, lines) in sorted(profile.left_out.items())
    ]
    return f" Left out: {plain(listed(parts))}." if parts else ""


def _commits(profile: Profile) -> Iterator[Listed]:
    commits = profile.commits
    groups = {name.heading: [commit for commit in commits if commit.kind is kind] for kind, name in KINDS.items()}
    citations = Citations(profile)
    for heading, group in (groups | {"Co-authored": list(profile.co_authored)}).items():
        if group:
            yield Subheading(prose(f"{heading} · {len(group):,}"))
            yield Bullets(
                [
                    citations.line(commit.sha, pluralize(commit.lines, "line"), commit.kind_reason, *commit.remarks)
                    for commit in group
                ]
            )


def _pull_requests(profile: Profile) -> Iterator[Listed]:
    for heading, pulls in (("Pull requests merged", profile.merged), ("Reviews", profile.reviewed)):
        if pulls:
            yield Subheading(prose(f"{heading} · {len(pulls):,}"))
            yield Bullets(
                [joined([prose(p.reference, " ", p.title), p.repository, day_label(p.day)], " · ") for p in pulls]
            )


def skill_evidence(name: str, profile: Profile, citations: Citations) -> Iterator[Listed]:
    shas = profile.skills[name]
    for repository in dict.fromkeys(citations[sha].repository for sha in shas):
        there = [sha for sha in shas if citations[sha].repository == repository]
        yield Subheading(prose(f"{name} · {COMMITS.amount(len(there))} in {repository}"))
        yield citations.bullets(there)
