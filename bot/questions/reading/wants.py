"""Decides from a question's cues what it wants and what it counts. The more particular a want, the earlier."""

from bot.questions.query import Intent, Measure
from bot.questions.reading.parts import Parts
from bot.questions.reading.tokens import TokenRole

_MEASURES = (Measure.SHARE, Measure.CO_AUTHORED, Measure.REVIEWS, Measure.PEOPLE, Measure.PULL_REQUESTS)
_SINGLE_COMMITS = {
    "smallest": Intent.SMALLEST,
    "biggest": Intent.BIGGEST,
    "first": Intent.FIRST,
    "latest": Intent.LATEST,
}
_TRAITS = {"languages": Intent.LANGUAGES, "repositories": Intent.REPOSITORIES, "skills": Intent.SKILLS}


def measure_of(parts: Parts) -> Measure | None:
    if _sizes_a_group(parts):
        return Measure.PEOPLE
    if parts.has("lines") or parts.says("additions", "deletions", "insertions") or _is_a_bare_direction(parts):
        if parts.has("added") == parts.has("deleted"):
            return Measure.LINES
        return Measure.ADDED if parts.has("added") else Measure.DELETED
    # In "how many commits did Ada author?", nobody is being counted.
    named = (each for each in _MEASURES if parts.has(each.value) and not (each is Measure.PEOPLE and parts.mentions))
    if measure := next(named, None):
        return measure
    picks_a_month = parts.has("busiest", "quietest", "most", "monthly", "average", "compare", "first", "latest")
    if parts.has("months") and not picks_a_month and len(parts.times.periods) < 2:
        return Measure.MONTHS
    if parts.says("files"):
        return Measure.FILES
    return Measure.COMMITS if parts.has("commits") else None


def want_of(parts: Parts) -> Intent | None:
    """None for a fragment, which wants whatever the last question did."""
    readers = (_about_the_figures, _about_people, _about_time, _about_traits, _about_one_commit, _about_the_work)
    return next(filter(None, (read(parts) for read in readers)), None)


def _is_a_bare_direction(parts: Parts) -> bool:
    """As in "and deleted?"."""
    return parts.has("added", "deleted") and parts.cues <= {"added", "deleted", "also"} and len(parts.words) <= 2


def _sizes_a_group(parts: Parts) -> bool:
    """How big a team is, is told in people."""
    is_a_group = parts.has("people") or parts.says("team", "community")
    is_code = parts.says("lines", "loc", "code", "commit", "commits", "change", "pr") or parts.is_about_someone
    return parts.has("lines") and parts.says("big", "large", "size") and is_a_group and not is_code


def _about_the_figures(parts: Parts) -> Intent | None:
    if parts.has("self_review"):
        return Intent.SELF_REVIEW
    if parts.has("quality"):
        return Intent.QUALITY
    if parts.has("who") and parts.says("explain"):
        return Intent.EXPERTS
    if parts.has("why") and not (parts.says("explain") and parts.has("work") and not parts.has("count", "share")):
        return Intent.WHY
    return Intent.SOLE_AUTHORS if parts.has("sole") else None


def _about_people(parts: Parts) -> Intent | None:
    someone, asks_who = parts.is_about_someone, parts.has("who", "people")
    if parts.has("together") and (someone or not (parts.topic or parts.repositories)):
        return Intent.COLLABORATORS
    if someone and parts.has("who") and parts.has("co_authored", "reviews") and not parts.has("knows"):
        return Intent.COLLABORATORS
    is_new = parts.has("new") or parts.says("joined", "join") or (parts.has("first") and parts.says("their", "started"))
    if not parts.mentions and (
        parts.has("newcomers") or ((asks_who or parts.says("were", "are")) and is_new and not parts.kinds)
    ):
        return Intent.NEWCOMERS
    if parts.has("count", "compare") or _sizes_a_group(parts):
        return None
    if parts.has("who") and TokenRole.PERSON in parts.excluded:
        return Intent.EXPERTS if parts.topic or parts.has("knows") else Intent.CONTRIBUTORS
    if (
        parts.has("knows")
        and (not parts.mentions or parts.has("else"))
        and (asks_who or ((parts.topic or parts.repositories) and not someone))
    ):
        return Intent.EXPERTS
    if not asks_who or (parts.mentions and not parts.has("else")) or (parts.has("who") and parts.has(*_SINGLE_COMMITS)):
        return None
    return Intent.EXPERTS if parts.topic or (parts.has("there") and not parts.has("those")) else Intent.CONTRIBUTORS


def _about_time(parts: Parts) -> Intent | None:
    if parts.has("difference"):
        return Intent.DIFFERENCE
    wants_each = (
        parts.has("compare")
        or (parts.says("more", "mostly", "mainly") and parts.says("or"))
        or parts.words.count("many") > 1
    )
    if wants_each and len(parts.kinds) > 1 and len(parts.times.periods) < 2 and not parts.has("without"):
        return Intent.KINDS
    weighs_two = len(parts.times.periods) > 1 and (parts.says("or") or parts.has("most", "verdict", "busiest"))
    if (
        weighs_two
        or _lists_periods_apart(parts)
        or (parts.has("compare") and (parts.times.periods or not parts.has("share")))
    ):
        return Intent.COMPARISON
    asks_for_a_month = parts.has("months", "when") and not parts.has("recent", "latest")
    if parts.has("quietest") or (asks_for_a_month and parts.says("least", "fewest")):
        return Intent.QUIETEST
    is_peak = parts.has("busiest") and not parts.has("repositories", "files")
    if is_peak or (asks_for_a_month and parts.says("most", "best", "highest")):
        return Intent.BUSIEST
    if parts.has("average"):
        return Intent.AVERAGE
    return Intent.MONTHS if parts.has("monthly") else None


def _lists_periods_apart(parts: Parts) -> bool:
    """One span from January to March would take in February, which "January and March" does not ask for."""
    periods = sorted(parts.times.periods)
    is_apart = len(periods) == 2 and (periods[1].start - periods[0].end).days > 1
    return is_apart and parts.says("and") and not parts.says("between")


def _about_traits(parts: Parts) -> Intent | None:
    if (
        parts.has("files")
        and not parts.has("count", "lines")
        and (parts.says("where", "what", "which") or not parts.topic)
    ):
        return None if parts.has(*_SINGLE_COMMITS) and parts.has("commits", "work") else Intent.AREAS
    if parts.has("count") and (parts.has("commits", "lines") or parts.kinds) and not parts.says("per", "each", "by"):
        return None
    trait = next((want for cue, want in _TRAITS.items() if parts.has(cue)), None)
    is_expert = parts.has("knows") and parts.is_about_someone and not (parts.topic or parts.has("commits", "count"))
    return trait or (Intent.SKILLS if is_expert else None)


def _about_one_commit(parts: Parts) -> Intent | None:
    if parts.has("count") and not (parts.has("lines") and parts.has("commits", "those")):
        return None
    if parts.says("top", "best", "main") and not parts.has("languages") and (parts.has("commits") or parts.kinds):
        return Intent.BIGGEST
    asks_for_its_origin = parts.has("when") and parts.topic and parts.says("added", "introduced", "created")
    is_a_debut = asks_for_its_origin or (parts.mentions and parts.has("is_new"))
    return next((want for cue, want in _SINGLE_COMMITS.items() if parts.has(cue)), Intent.FIRST if is_a_debut else None)


def _about_the_work(parts: Parts) -> Intent | None:
    if parts.has("breakdown") or (parts.says("kind", "sort") and parts.has("commits")):
        return Intent.KINDS
    if (
        parts.has("count", "share")
        or _is_a_bare_direction(parts)
        or (parts.has("lines", "months", "reviews") and parts.has("work", "added", "deleted"))
    ):
        return Intent.COUNT
    if parts.has("recent") and not parts.times.periods:
        return Intent.LATEST
    if parts.has("when"):
        return Intent.LIST if parts.topic or parts.kinds or parts.has("those", "there") else Intent.MONTHS
    asks_outright = parts.says("what", "did", "has") and not (parts.says("about") and parts.continues)
    if parts.has("list") or (asks_outright and (parts.kinds or parts.has("commits", "pull_requests", "co_authored"))):
        return Intent.LIST
    only_narrows = parts.continues and not asks_outright and bool(parts.kinds or parts.topic)
    if (
        parts.has("work", "added", "deleted", "knows")
        or (asks_outright and parts.says("what") and parts.says("did", "has", "was", "have"))
    ) and not only_narrows:
        return Intent.LIST if parts.kinds else Intent.SUMMARY
    return Intent.SUMMARY if parts.mentions and parts.has("who") else None
