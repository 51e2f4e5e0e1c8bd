"""The Home tab: your card, your record, your digests, and for admins the state of the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import starmap

from bot.records import Person, Repository
from bot.reports.profile import Profile
from bot.services.digests.subscriptions import Subscription
from bot.services.links import Unlinked, UserIdentity
from bot.services.privacy import OpenClaim
from bot.writing.prose import code, joined, mention, pluralize, prose, strong
from handlers.commands.types import (
    Erase,
    Help,
    Hide,
    HomeForm,
    ListRestrictions,
    ListSubscriptions,
    Merge,
    OpenForm,
    PreviewDigest,
    RefuseClaim,
    ShowCorrections,
    ShowFeedback,
    ShowLog,
    ShowProfile,
    ShowUnlinked,
    Status,
    Unhide,
    Unlink,
)
from handlers.pages.card import activity_chart
from handlers.pages.elements import (
    Bullets,
    Button,
    Controls,
    Element,
    Heading,
    Note,
    Option,
    Page,
    Paragraph,
    Purpose,
    paragraph,
)
from handlers.pages.links import unlinked_elements
from handlers.pages.subscriptions import describe_subscription
from handlers.pages.tracking import describe_tracked
from handlers.pages.work import told

_MAX_LISTED = 8
_MAX_CLAIMS = 3
_MAX_LINKS = 4
_TRACK = Button("Track a repository", OpenForm(HomeForm.TRACK))
_SUBSCRIBE = Button("Send a digest to a channel", OpenForm(HomeForm.DIGEST))


@dataclass(frozen=True, slots=True)
class Overview:
    """What only admins see."""

    repositories: Sequence[Repository]
    example: Person | None
    has_digest: bool
    claims: Sequence[OpenClaim]
    unlinked: Sequence[Unlinked] | None
    """None where Slack could not list the members."""


def home_page(
    identity: UserIdentity,
    profile: Profile | None,
    digests: Sequence[Subscription],
    overview: Overview | None,
    now: datetime,
    command_name: str,
) -> Page:
    elements: list[Element] = []
    if overview and not overview.has_digest:
        elements += _first_steps(overview, command_name)
    if not overview or overview.repositories:
        elements += [*_your_card(identity, profile), *_your_record(identity)]
    if identity.viewer.member and (not overview or overview.has_digest):
        elements += _your_digests(digests)
    if overview and overview.repositories:
        elements += _administration(overview, now)
    hint = Note(prose("Type ", code(f"{command_name} NAME"), " anywhere for someone's card, or message me a question."))
    return Page("Home", [*elements, hint, Controls([Button("Help", Help())])], purpose=Purpose.HOME)


def _first_steps(overview: Overview, command_name: str) -> Iterator[Element]:
    yield Heading("Get started")
    if not overview.repositories:
        yield Option(prose(strong("1. Track a repository"), " or a whole organisation."), _TRACK, "")
    else:
        yield paragraph(f"✓ 1. Tracking {pluralize(len(overview.repositories), 'repository', 'repositories')}.")
    if overview.example is None:
        is_reading = any(each.awaits_first_sync for each in overview.repositories)
        yield paragraph("2. See a first card", ", once I have read the history." if is_reading else ".")
        yield paragraph("3. Send a monthly digest to a channel.")
        return
    card = Button("See a first card", ShowProfile(overview.example.id))
    yield Option(
        prose(strong("2. See a first card,"), " such as ", code(f"{command_name} {overview.example.name}"), "."),
        card,
        "",
    )
    yield paragraph(strong("3. Send a monthly digest"), " to a channel that you have invited me to.")
    yield Controls([Button("Preview the digest", PreviewDigest("")), _SUBSCRIBE])


def _your_card(identity: UserIdentity, profile: Profile | None) -> Iterator[Element]:
    yield Heading("Your card")
    if profile:
        yield Paragraph(profile.headline)
        yield from told(profile)
        yield from filter(None, [activity_chart(profile.months)])
        yield Controls([Button("Open your card", ShowProfile(profile.person.id)), *_link_buttons(identity)])
    elif identity.hidden:
        yield paragraph("You are hidden, so you have no card and are named nowhere.")
    else:
        yield paragraph("Tell me your GitHub login, and your card appears here.")
        yield Controls([Button("Link my login", OpenForm(HomeForm.LINK))])


def _link_buttons(identity: UserIdentity) -> list[Button]:
    return [
        Button("Change my link", OpenForm(HomeForm.LINK)),
        *([Button("Unlink", Unlink())] if identity.explicit_link else []),
    ]


def _your_record(identity: UserIdentity) -> Iterator[Element]:
    if identity.record:
        yield Heading("Your privacy")
        yield paragraph(
            "Replies are private until someone shares them. Hiding takes you out of every card, digest and answer."
        )
        shown = [Button("Correct my record", ShowCorrections(identity.record.id)), Button("Hide me", Hide())]
        yield Controls([*([Button("Unhide me", Unhide())] if identity.hidden else shown), Button("Erase me", Erase())])
    elif identity.me:
        yield Note(prose("Your link is not verified. To hide or correct this record, ask an admin to link you."))


def _your_digests(digests: Sequence[Subscription]) -> Iterator[Element]:
    yield Heading("Your digests")
    items = [
        joined([mention(each.channel), describe_subscription(each), "paused" if each.paused else ""], " · ")
        for each in digests
    ]
    yield Bullets(items[:_MAX_LISTED]) if items else paragraph("You have set up none.")
    yield Controls([_SUBSCRIBE])


def _administration(overview: Overview, now: datetime) -> Iterator[Element]:
    yield Heading("Repositories")
    yield Bullets(describe_tracked(overview.repositories, now, with_errors=True)[:_MAX_LISTED])
    everything = (
        [Button(f"All {len(overview.repositories)}", Status())] if len(overview.repositories) > _MAX_LISTED else []
    )
    lists = {
        "All digests": ListSubscriptions(everywhere=True),
        "Restrictions": ListRestrictions(),
        "Feedback": ShowFeedback(),
        "Log of changes": ShowLog(),
    }
    yield Controls([_TRACK, *everything, *starmap(Button, lists.items())])
    if overview.unlinked:
        yield from unlinked_elements(overview.unlinked, 0, _MAX_LINKS, page=0)
        yield Controls([Button("Everyone unlinked", ShowUnlinked())])
    for user_id, claimant, claimed in overview.claims[:_MAX_CLAIMS]:
        yield paragraph(mention(user_id), f" ({claimant.name}) says that the commits of {claimed.name} are theirs too.")
        approve = Button("Merge them", Merge(f"person:{claimant.id}", f"person:{claimed.id}"))
        yield Controls([approve, Button("Refuse", RefuseClaim(claimed.id))])
