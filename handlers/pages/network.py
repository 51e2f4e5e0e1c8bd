"""The network on a card, and the evidence for each collaborator."""

from collections.abc import Iterator, Sequence

from bot.analysis.network import NEAR
from bot.reports.network import Collaborator, Network, ReviewedPull
from bot.writing.prose import Prose, code, joined, listed, pluralize, prose, sentence, strong
from handlers.pages.citations import Citations
from handlers.pages.elements import Bullets, Listed, Note, Paragraph, Subheading

_MAX_ON_THE_CARD = 3


def network_note(network: Network, repositories: int) -> Note | None:
    closest = list(dict.fromkeys(each.name for each in network.collaborators))[:_MAX_ON_THE_CARD]
    text = joined(
        [sentence("Works most closely with ", listed(closest)) if closest else "", _reach(network, repositories)]
    )
    return Note(text) if text else None


def _reach(network: Network, repositories: int) -> Prose:
    parts = []
    if count := network.shared_repositories:
        where = "repositories" if repositories > 1 else "repository"
        parts.append(f"{pluralize(count, 'other person', 'other people')} in the same {where}")
    if colleagues := network.same_organization:
        people = f"{colleagues:,}" if parts else pluralize(colleagues, "other person", "other people")
        parts.append(f"{people} at {network.organization}")
    return sentence(listed(parts, "; ")) if parts else ()


def network_rule() -> Prose:
    return prose(
        strong("Network. "),
        f"Collaborators are ranked by commits written together, reviews, and changes to the same files within "
        f"{NEAR.days} days; the more people change a file, the less it counts. The totals are of people with a commit.",
    )


def collaborator_evidence(collaborator: Collaborator, name: str, citations: Citations) -> Iterator[Listed]:
    """List what connects a collaborator to the person. `name` is that of the person whose card this is."""
    other = collaborator.name
    files = [
        prose(code(path), " · ", own, f" by {name} · ", theirs, f" by {other}")
        for path, own, theirs in collaborator.files
    ]
    groups = {
        f"Written with {other}": [citations.line(sha) for sha in collaborator.written_together],
        f"Reviewed by {other}": _reviews(collaborator.reviews_by_them),
        f"Reviewed for {other}": _reviews(collaborator.reviews_for_them),
        f"Files that {other} changed within {NEAR.days} days": files,
    }
    yield Paragraph(prose(other, " ", collaborator.reason, "."))
    for heading, lines in groups.items():
        if lines:
            yield Subheading(prose(f"{heading} · {len(lines):,}"))
            yield Bullets(lines)


def _reviews(reviews: Sequence[ReviewedPull]) -> list[Prose]:
    return [prose(reference, " ", title) for reference, title in reviews]
