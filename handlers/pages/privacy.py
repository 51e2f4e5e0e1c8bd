"""Lay out the pages for hiding, erasing and correcting a record, and the log of changes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo

from bot.analysis.periods import day_label, month_label
from bot.records import Alias, Commit, JoinReason, Kind, Person
from bot.reports.profile import Profile
from bot.services.privacy import EditPermission, LogLine
from bot.writing.nouns import COMMITS
from bot.writing.prose import Prose, Span, code, joined, mention, plain, prose, reference, shortened, spelt, strong
from handlers.commands.parser import MENTION
from handlers.commands.types import (
    ClaimAlias,
    CorrectCommit,
    Erase,
    Hide,
    Merge,
    ShowCorrections,
    ShowLog,
    ShowProfile,
    Split,
    View,
)
from handlers.pages.elements import (
    Bullets,
    Button,
    Controls,
    Element,
    Heading,
    Menu,
    Note,
    Option,
    Page,
    Subheading,
    paged,
    paragraph,
)
from handlers.pages.why import JOINED_BY

_ANY_MENTION = re.compile(r"<[@#]([A-Z][A-Z\d]+)>")
_COMMITS_A_PAGE = 25
_MAX_ALIASES = 10
_SHA_LENGTH = 16


def hidden_notice(permission: EditPermission) -> str:
    effect = "no card, and in no digest, network, answer or count."
    return f"{permission.person.name} is hidden: {effect}{_unverified_note(permission)}"


def unhidden_notice(permission: EditPermission) -> str:
    return f"{permission.person.name} is shown again."


def erased_notice(permission: EditPermission) -> str:
    kept = "The repositories and their mirrors still hold the history itself."
    return f"{permission.person.name} is erased, and later fetches will skip them. {kept}{_unverified_note(permission)}"


def erase_warning(permission: EditPermission) -> str:
    return f"Erasing deletes all that is stored about {permission.person.name} and cannot be undone; hiding can."


def erase_confirmation(permission: EditPermission) -> Page:
    who, warning = f"person:{permission.person.id}", erase_warning(permission)
    buttons = [Button("Erase for good", Erase(who, confirmed=True)), Button("Hide instead", Hide(who))]
    return Page(warning, [paragraph(warning), Controls(buttons)])


def aliases_page(person: Person, reasons: Mapping[int, JoinReason]) -> Page:
    """List a person's names and addresses. It shows addresses, so it is for the terminal only."""
    items = [
        joined(
            [
                prose(code(f"alias:{alias.id}"), f" {alias.name} <{alias.email or 'GitHub account'}>"),
                COMMITS.amount(alias.commits),
                f"joined by {JOINED_BY[reasons[alias.id]]}" if alias.id in reasons else "",
            ],
            " · ",
        )
        for alias in person.aliases
    ]
    return Page(person.name, [Heading(f"{person.name} · person:{person.id}"), Bullets(items)])


def log_page(entries: Sequence[LogLine], zone: tzinfo, number: int | None) -> Page:
    if not entries:
        return Page("Log of changes", [paragraph("Nobody has changed tracking, a team or a record yet.")])
    return Page(
        "Log of changes",
        [Heading("Log of changes"), *paged([Bullets([_log_line(each, zone) for each in entries])], number, ShowLog)],
    )


def _log_line(entry: LogLine, zone: tzinfo) -> Prose:
    at = entry.at.astimezone(zone)
    actor = mention(entry.actor) if MENTION.fullmatch(f"<@{entry.actor}>") else Span(f"The {entry.actor}")
    action = prose(
        *(mention(part) if index % 2 else part for index, part in enumerate(_ANY_MENTION.split(entry.action)))
    )
    return joined([f"{day_label(at.date())} {at:%H:%M} ·", actor, action, entry.name])


def _unverified_note(permission: EditPermission) -> str:
    if not permission.unverified_aliases:
        return ""
    others = spelt(permission.unverified_aliases, "other signature")
    return f" That leaves {others}, which only a name ties to you; an admin can include the rest."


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
    """Lay out the page that corrects one commit. With no `ai_marked`, AI usage is not shown to this viewer."""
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
    buttons.append(Button("Back to corrections", ShowCorrections(commit.author)))
    return Page(facts, [subject, paragraph(facts), Controls(buttons, Menu("Another kind", kinds))])


def _aliases(person: Person, reasons: Mapping[int, JoinReason], *, own: bool) -> Iterator[Element]:
    if len(person.aliases) > 1:
        yield Subheading(prose("Signatures counted as this person"))
        doubtful_first = sorted(
            person.aliases, key=lambda alias: (reasons.get(alias.id) is not JoinReason.NAME, -alias.commits)
        )
        for alias in doubtful_first[:_MAX_ALIASES]:
            why = f"joined by {JOINED_BY[reasons[alias.id]]}" if alias.id in reasons else ""
            button = Button("Not mine" if own else "Split off", Split(person.id, alias.id))
            yield Option(
                joined([strong(alias.name or "(no name)"), _use(alias), why], " · "), button, f"alias:{alias.id}"
            )


def _use(alias: Alias) -> str:
    last = f", last in {month_label(alias.last_used)}" if alias.last_used else ""
    return COMMITS.amount(alias.commits) + last


def _alike(person: Person, alike: Sequence[Person], *, own: bool) -> Iterator[Element]:
    if alike:
        yield Subheading(prose("Similar names, counted apart"))
    for other in alike:
        who = f"person:{other.id}"
        button = Button("This is mine", ClaimAlias(who)) if own else Button("Merge", Merge(f"person:{person.id}", who))
        yield Option(joined([strong(other.name), other.login or "", COMMITS.amount(other.commits)], " · "), button, who)
    yield Note(
        prose("To add another name, type “mine NAME”." if own else "To add another name, type “merge NAME and NAME”.")
    )


def _commits(profile: Profile, number: int) -> Iterator[Element]:
    person, period, commits = profile.person.id, profile.period, profile.commits
    start = (max(number, 1) - 1) * _COMMITS_A_PAGE
    options = [
        Button(
            shortened(f"{commit.reference.text} {commit.kind}: {plain(commit.title)}", 60),
            CorrectCommit(commit.sha[:_SHA_LENGTH]),
        )
        for commit in commits[start : start + _COMMITS_A_PAGE]
    ]
    buttons = [Button("Newer commits", ShowCorrections(person, period, number - 1))] if start else []
    buttons += (
        [Button("Older commits", ShowCorrections(person, period, number + 1))]
        if commits[start + _COMMITS_A_PAGE :]
        else []
    )
    buttons.append(Button("Back to the numbers", ShowProfile(person, period, View.WHY)))
    yield Controls(buttons, Menu("Correct a commit", options) if options else None)
