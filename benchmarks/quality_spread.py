"""How each quality measure spreads over the people in the store. One that gives everybody the same tells nothing.

Usage: python -m benchmarks.quality_spread    (after `commitcard sync` of the repositories to measure)
"""

import asyncio
import statistics
from collections import Counter, defaultdict

from bot.access import MEMBERS
from bot.analysis.quality import SMALL_SAMPLE, QualityMeasure, Score
from bot.services.container import open_services
from config.settings import Settings


async def scores_of_everyone() -> dict[QualityMeasure, list[Score]]:
    scores = defaultdict(list)
    async with open_services(Settings(quality="everyone")) as services:
        commits = Counter([row.person_id async for row in services.exports.rows(MEMBERS) if not row.bot])
        people = [person for person, count in commits.items() if count >= SMALL_SAMPLE]
        print(f"{commits.total():,} commits; {len(people):,} people have {SMALL_SAMPLE} or more\n")
        for person in people:
            quality = (await services.profiles.card(person, None, MEMBERS)).profile.quality
            for measure, score in quality.scores.items() if quality else ():
                scores[measure].append(score)
    return scores


def row(name: str, scores: list[Score]) -> str:
    percents = [score.percent or 0 for score in scores]
    if len(percents) < 2:
        return f"| {name} | {len(percents)} | | | | | | |"
    cuts = statistics.quantiles(percents, n=10, method="inclusive")
    commonest, times = Counter(percents).most_common(1)[0]
    spread = " | ".join(f"{value:.0f}" for value in (min(percents), cuts[0], cuts[4], cuts[8], max(percents)))
    return f"| {name} | {len(percents)} | {spread} | {commonest}, for {times / len(percents):.0%} |"


def main() -> None:
    scores = asyncio.run(scores_of_everyone())
    print("| Measure | People | Lowest | 10th percentile | Median | 90th | Highest | Commonest score |")
    print("|---" * 8 + "|")
    for measure in QualityMeasure:
        print(row(measure, [score for score in scores[measure] if not score.is_small_sample]))
    print(row(f"{QualityMeasure.PERFORMANCE}, small samples too", scores[QualityMeasure.PERFORMANCE]))


if __name__ == "__main__":
    main()
