"""How each figure on a card was counted, and every commit behind it."""

from collections.abc import Iterator

from bot.analysis.periods import day_label
from bot.records import JoinReason, Kind, LeftOut
from bot.reports.evidence import Evidence
from bot.reports.profile import Profile
from bot.writing.prose import Prose, capitalized, counted, joined, listed, plain, prose, strong
from handlers.commands import Show, View
from handlers.pages.card import period_code, title_of
from handlers.pages.elements import Bullets, Button, Heading, Page, Subheading
from handlers.pages.paging import Listed, paged
from handlers.pages.wording import some_of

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
_JOINED_BY = {
    JoinReason.MAILMAP: "the repository's mailmap",
    JoinReason.ACCOUNT: "the same GitHub account",
    JoinReason.ADDRESS: "the same address",
    JoinReason.NAME: "a matching name",
    JoinReason.ADMIN: "an admin",
}


def why_page(profile: Profile, zone_name: str, number: int | None) -> Page:
    person, period = profile.person.id, period_code(profile)
    back = Button("Back to the card", Show(person, period))
    elements = [Bullets(list(_rules(profile, zone_name))), *_commits(profile), *_pull_requests(profile)]
    body = paged(elements, number, lambda page: Show(person, period, View.WHY, page), [back])
    title = f"{title_of(profile)} · Why these numbers"
    return Page(title, [Heading(title), *body])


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
    if joins := profile.person.joins:
        names = f", also signed {some_of(profile.person.other_names, 5)}," if profile.person.other_names else ""
        reasons = plain(listed([_JOINED_BY[reason] for reason in JoinReason if reason in joins]))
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
    several = len(profile.repository_names) > 1
    for heading, group in (groups | {"Co-authored": list(profile.co_authored)}).items():
        if group:
            yield Subheading(prose(f"{heading} · {len(group):,}"))
            yield Bullets([_describe(commit, with_repository=several) for commit in group])


def _pull_requests(profile: Profile) -> Iterator[Listed]:
    for heading, pulls in (("Pull requests merged", profile.merged), ("Reviews", profile.reviewed)):
        if pulls:
            yield Subheading(prose(f"{heading} · {len(pulls):,}"))
            yield Bullets(
                [joined([prose(p.reference, f" {p.title}"), p.repository, day_label(p.day)], " · ") for p in pulls]
            )


def _describe(commit: Evidence, *, with_repository: bool) -> Prose:
    facts = (commit.repository if with_repository else "", day_label(commit.landed), counted(commit.lines, "line"))
    return joined([prose(commit.reference, " ", capitalized(commit.retold)), *facts, commit.kind_reason], " · ")
