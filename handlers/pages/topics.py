"""The parts of a card that each open to a list of their own under Why: measures, collaborators and skills."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from bot.reports.profile import Profile
from bot.writing.prose import counted
from handlers.pages.citing import Citations
from handlers.pages.network import collaborator_evidence
from handlers.pages.paging import Listed
from handlers.pages.quality import headline, measure_evidence
from handlers.pages.ratings import ratings_evidence
from handlers.pages.skills import skill_evidence


class Topic(NamedTuple):
    label: str
    evidence: Callable[[], Iterable[Listed]]


def topics_of(profile: Profile) -> dict[str, Topic]:
    """Buttons in old messages hold these keys, so their form cannot change."""
    citations = Citations(profile)
    topics = {}
    if quality := profile.quality:
        for measure, score in quality.scores.items():
            topics[measure.value] = Topic(
                headline(measure, score), partial(measure_evidence, measure, quality, citations)
            )
    if profile.ratings:
        topics["model-rated"] = Topic("Model-rated commits", partial(ratings_evidence, profile.ratings, citations))
    for other in profile.network.collaborators:
        evidence = partial(collaborator_evidence, other, profile.person.name, citations)
        topics[f"with-{other.id}"] = Topic(f"Work with {other.name}", evidence)
    for name, shas in profile.skills.items():
        label = f"{name} · {counted(len(shas), 'commit')}"
        topics[f"skill-{name}"] = Topic(label, partial(skill_evidence, name, profile, citations))
    return topics
