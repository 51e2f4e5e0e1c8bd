"""A model's ratings: a line beside the measures from history, and each commit's under Why."""

from collections.abc import Iterator, Mapping, Sequence

from bot.analysis.quality.measures import SMALL_SAMPLE
from bot.reports.ratings import Rated, mean_scores
from bot.writing.prose import counted, prose, strong
from bot.writing.spelling import marked_up
from handlers.pages.citing import Citations
from handlers.pages.elements import Bullets, Element, Subheading, paragraph
from handlers.pages.paging import Listed


def ratings_section(ratings: Sequence[Rated]) -> list[Element]:
    if not ratings:
        return []
    basis = counted(len(ratings), "commit") + (" (small sample)" if len(ratings) < SMALL_SAMPLE else "")
    return [paragraph(strong("Model-rated."), f" Out of 5, over {basis}: {_scores(mean_scores(ratings))}.")]


def ratings_evidence(ratings: Sequence[Rated], citations: Citations) -> Iterator[Listed]:
    yield Subheading(prose(f"Model-rated · {len(ratings):,}"))
    yield paragraph("A language model's opinion, from 1 to 5, of the beginning of each diff. It ran no code.")
    yield Bullets([citations.line(each.sha, _scores(each.scores), marked_up(each.reason)) for each in ratings])


def _scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{measure} {score:g}" for measure, score in scores.items())
