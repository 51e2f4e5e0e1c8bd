"""How each figure on a card was counted, and every commit behind it."""

from collections.abc import Iterator
from dataclasses import replace

from bot.analysis.periods import day_label
from bot.records import JoinReason, Kind, LeftOut
from bot.reports.profile import Profile
from bot.writing.prose import Prose, counted, joined, listed, plain, prose, strong
from handlers.commands.cards import Show, View
from handlers.commands.privacy import Correct
from handlers.pages.card import period_code, title_of
from handlers.pages.citing import Citations
from handlers.pages.elements import Bullets, Button, Controls, Heading, Menu, Page, Subheading
from handlers.pages.network import network_rule
from handlers.pages.paging import Listed, paged
from handlers.pages.topics import topics_of
from handlers.pages.wording import some_of

_MOST_TOPICS = 25
_OPTION_SIZE = 160
KIND_HEADINGS = {
    Kind.FEATURE: "Features",
    Kind.BUG: "Fixes",
    Kind.PERFORMANCE: "Performance",
    Kind.REFACTOR: "Refactoring",
    Kind.DOCS: "Documentation",
    Kind.TEST: "Tests",
    Kind.CI: "CI",
    Kind.BUILD: "Build",
    Kind.STYLE: "Style",
    Kind.CHORE: "Chores",
    Kind.REVERT: "Reverts",
}
JOINED_BY = {
    JoinReason.MAILMAP: "the repository's mailmap",
    JoinReason.ACCOUNT: "the same GitHub account",
    JoinReason.ADDRESS: "the same address",
    JoinReason.NAME: "a matching name",
    JoinReason.ADMIN: "an admin",
}


def why_page(
    profile: Profile, zone_name: str, number: int | None, topic: str = "", *, may_correct: bool = False
) -> Page:
    """The figures, or one topic from the menu. With no page number, everything."""
    topics = topics_of(profile)
    topic = topic if topic in topics else ""  # an old button's topic may be gone
    elements = list(topics[topic].evidence() if topic else _figures(profile, zone_name))
    if number is None:
        elements += [element for each in topics.values() for element in each.evidence()]
    here = Show(profile.person.id, period_code(profile), View.WHY, topic=topic)
    buttons = [Button("All commits", replace(here, topic=""))] if topic else []
    buttons += [Button("Correct", Correct(here.person, here.period))] if may_correct else []
    buttons.append(Button("Back to the card", Show(here.person, here.period)))
    options = [Button(each.label, replace(here, topic=key)) for key, each in topics.items()][:_MOST_TOPICS]
    menu = [Controls([], Menu("Commits behind…", options))] if options and number else []
    body = paged(elements, number, lambda page: replace(here, page=page), buttons, reserved=_OPTION_SIZE * len(options))
    title = f"{title_of(profile)} · Why these numbers"
    return Page(title, [Heading(title), *menu, *body])


def _figures(profile: Profile, zone_name: str) -> list[Listed]:
    return [Bullets(list(_rules(profile, zone_name))), *_commits(profile), *_pull_requests(profile)]


def _rules(profile: Profile, zone_name: str) -> Iterator[Prose]:
    tally = profile.tally
    yield prose(
        strong(f"{counted(tally.commits, 'commit')}. "),
        f"Non-merge commits on default branches, each counted once, in the month ({zone_name}) in which it landed.",
    )
    if tally.feature_share is not None:
        features, fixes = counted(tally.features, "feature"), counted(tally.bugs, "fix", "fixes")
        yield prose(
            strong(f"{tally.feature_share}% feature share. "), f"{features} against {fixes}; other kinds are left out."
        )
    yield prose(
        strong(f"{counted(tally.lines, 'line')}. "),
        "Added plus deleted; moving a file counts nothing.",
        _left_out(profile),
    )
    if profile.co_authored:
        yield prose(
            strong(f"{len(profile.co_authored):,} co-authored. "), "Named in a trailer, and in no other figure."
        )
    if profile.reviewed:
        yield prose(
            strong(f"{counted(len(profile.reviewed), 'review')}. "),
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
        counted(files, f"{reason} change")
        if reason in (LeftOut.BINARY, LeftOut.SUBMODULE)
        else f"{counted(lines, 'line')} in {reason} files"
        for reason, (files, lines) in sorted(profile.left_out.items())
    ]
    return f" Left out: {plain(listed(parts))}." if parts else ""


def _commits(profile: Profile) -> Iterator[Listed]:
    commits = profile.commits
    groups = {heading: [commit for commit in commits if commit.kind is kind] for kind, heading in KIND_HEADINGS.items()}
    citations = Citations(profile)
    for heading, group in (groups | {"Co-authored": list(profile.co_authored)}).items():
        if group:
            yield Subheading(prose(f"{heading} · {len(group):,}"))
            yield Bullets(
                [citations.line(commit.sha, counted(commit.lines, "line"), commit.kind_reason) for commit in group]
            )


def _pull_requests(profile: Profile) -> Iterator[Listed]:
    for heading, pulls in (("Pull requests merged", profile.merged), ("Reviews", profile.reviewed)):
        if pulls:
            yield Subheading(prose(f"{heading} · {len(pulls):,}"))
            yield Bullets(
                [joined([prose(p.reference, f" {p.title}"), p.repository, day_label(p.day)], " · ") for p in pulls]
            )
