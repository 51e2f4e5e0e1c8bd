"""What is said about linking, hiding and erasing, and the log of such changes."""

from collections.abc import Sequence
from datetime import tzinfo

from bot.analysis.periods import day_label
from bot.services.privacy.records import Grant, Logged
from bot.writing.prose import Prose, Span, joined, mention, prose, spelt
from handlers.commands.privacy import MENTION, Erase, Hide, ShowLog
from handlers.pages.elements import Bullets, Button, Controls, Heading, Page, paragraph
from handlers.pages.paging import paged


def hidden_notice(grant: Grant) -> str:
    return f"{grant.person.name} is hidden: no card, and in no digest, network, answer or count.{_left_alone(grant)}"


def unhidden_notice(grant: Grant) -> str:
    return f"{grant.person.name} is shown again."


def erased_notice(grant: Grant) -> str:
    kept = "The repositories and their mirrors still hold the history itself."
    return f"{grant.person.name} is erased, and later fetches will skip them. {kept}{_left_alone(grant)}"


def erase_warning(grant: Grant) -> str:
    return f"Erasing deletes all that is stored about {grant.person.name} and cannot be undone; hiding can."


def erase_confirmation(grant: Grant) -> Page:
    who, warning = f"person:{grant.person.id}", erase_warning(grant)
    buttons = [Button("Erase for good", Erase(who, confirmed=True)), Button("Hide instead", Hide(who))]
    return Page(warning, [paragraph(warning), Controls(buttons)])


def log_page(entries: Sequence[Logged], zone: tzinfo, number: int | None) -> Page:
    if not entries:
        return Page.saying("Nobody has changed tracking, a team or a record yet.")
    return Page(
        "Log of changes",
        [Heading("Log of changes"), *paged([Bullets([_line(each, zone) for each in entries])], number, ShowLog)],
    )


def _line(entry: Logged, zone: tzinfo) -> Prose:
    at = entry.at.astimezone(zone)
    actor = mention(entry.actor) if MENTION.fullmatch(f"<@{entry.actor}>") else Span(f"The {entry.actor}")
    action = prose(*(mention(part) if index % 2 else part for index, part in enumerate(MENTION.split(entry.action))))
    return joined([f"{day_label(at.date())} {at:%H:%M} ·", actor, action, entry.name])


def _left_alone(grant: Grant) -> str:
    if not grant.out_of_reach:
        return ""
    others = spelt(grant.out_of_reach, "other signature")
    return f" That leaves {others}, which only a name ties to you; an admin can include the rest."
