"""Where a record is put right: its aliases, and single commits."""

from collections.abc import Iterator, Mapping, Sequence

from bot.analysis.periods import month_label
from bot.records import Alias, Commit, JoinReason, Kind, Person
from bot.reports.profile import Profile
from bot.writing.prose import counted, joined, plain, prose, reference, shortened, strong
from handlers.commands.cards import Show, View
from handlers.commands.privacy import Claim, Correct, CorrectCommit, Merge, Split
from handlers.pages.card import period_code
from handlers.pages.elements import Button, Controls, Element, Heading, Menu, Note, Option, Page, Subheading, paragraph
from handlers.pages.why import JOINED_BY

_COMMITS_A_PAGE = 25
_MOST_ALIASES = 10
_SHA_LENGTH = 16


def corrections_page(
    profile: Profile,
    person: Person,
    reasons: Mapping[int, JoinReason],
    alike: Sequence[Person],
    number: int,
    *,
    own: bool,
) -> Page:
    title = f"{person.name} · Corrections"
    elements = [
        Heading(title),
        *_aliases(person, reasons, own=own),
        *_alike(person, alike, own=own),
        *_commits(profile, number),
    ]
    return Page(title, elements)


def commit_page(commit: Commit, ai_marked: bool | None) -> Page:
    """With no `ai_marked`, AI usage is not shown to this viewer."""
    sha = commit.sha[:_SHA_LENGTH]
    kinds = [Button(kind.value, CorrectCommit(sha, kind=kind)) for kind in Kind if kind is not commit.kind]
    facts = f"Its kind is {commit.kind} ({commit.kind_reason})."
    buttons = []
    if ai_marked is not None:
        facts += " It carries an AI mark." if ai_marked else " It carries no AI mark."
        buttons.append(
            Button("Remove the AI mark" if ai_marked else "Add an AI mark", CorrectCommit(sha, ai=not ai_marked))
        )
    subject = paragraph(reference(commit), " ", strong(shortened(commit.subject, 200) or "(no message)"))
    buttons.append(Button("Back to corrections", Correct(commit.author)))
    return Page(facts, [subject, paragraph(facts), Controls(buttons, Menu("Another kind", kinds))])


def _aliases(person: Person, reasons: Mapping[int, JoinReason], *, own: bool) -> Iterator[Element]:
    if len(person.aliases) > 1:
        yield Subheading(prose("Signatures counted as this person"))
        doubtful_first = sorted(
            person.aliases, key=lambda alias: (reasons.get(alias.id) is not JoinReason.NAME, -alias.commits)
        )
        for alias in doubtful_first[:_MOST_ALIASES]:
            why = f"joined by {JOINED_BY[reasons[alias.id]]}" if alias.id in reasons else ""
            button = Button("Not mine" if own else "Split off", Split(person.id, alias.id))
            yield Option(
                joined([strong(alias.name or "(no name)"), _use(alias), why], " · "), button, f"alias:{alias.id}"
            )


def _use(alias: Alias) -> str:
    last = f", last in {month_label(alias.last_used)}" if alias.last_used else ""
    return counted(alias.commits, "commit") + last


def _alike(person: Person, alike: Sequence[Person], *, own: bool) -> Iterator[Element]:
    if alike:
        yield Subheading(prose("Similar names, counted apart"))
    for other in alike:
        who = f"person:{other.id}"
        button = Button("This is mine", Claim(who)) if own else Button("Merge", Merge(f"person:{person.id}", who))
        yield Option(
            joined([strong(other.name), other.login or "", counted(other.commits, "commit")], " · "), button, who
        )
    yield Note(
        prose("To add another name, type “mine NAME”." if own else "To add another name, type “merge NAME and NAME”.")
    )


def _commits(profile: Profile, number: int) -> Iterator[Element]:
    person, period, commits = profile.person.id, period_code(profile), profile.commits
    start = (max(number, 1) - 1) * _COMMITS_A_PAGE
    options = [
        Button(
            shortened(f"{commit.reference.text} {commit.kind}: {plain(commit.retold)}", 60),
            CorrectCommit(commit.sha[:_SHA_LENGTH]),
        )
        for commit in commits[start : start + _COMMITS_A_PAGE]
    ]
    buttons = [Button("Newer commits", Correct(person, period, number - 1))] if start else []
    buttons += (
        [Button("Older commits", Correct(person, period, number + 1))] if commits[start + _COMMITS_A_PAGE :] else []
    )
    buttons.append(Button("Back to the numbers", Show(person, period, View.WHY)))
    yield Controls(buttons, Menu("Correct a commit", options) if options else None)
