"""Decides from a question's cues what it wants, and whether that is something we answer."""

from bot.questions.query import Measure, Trouble, Want
from bot.questions.reading.parts import Parts

_MEASURES = (Measure.SHARE, Measure.CO_AUTHORED, Measure.REVIEWS, Measure.PEOPLE, Measure.LINES, Measure.PULL_REQUESTS)
_SINGLE_COMMITS = {"smallest": Want.SMALLEST, "biggest": Want.BIGGEST, "first": Want.FIRST, "latest": Want.LATEST}
_TRAITS = {"languages": Want.LANGUAGES, "skills": Want.SKILLS, "repositories": Want.REPOSITORIES}


def refusal(parts: Parts) -> Trouble | None:
    if parts.has("self_review"):
        return None
    if parts.has("employment"):
        return Trouble.EMPLOYMENT
    if parts.has("ranking", "judgement") or _ranks_people(parts):
        return Trouble.RANKING
    return Trouble.UNKNOWABLE if parts.has("unknowable") else None


def measure_of(parts: Parts) -> Measure | None:
    if parts.has("lines") or (parts.has("added", "deleted") and parts.says("additions", "deletions", "insertions")):
        if parts.has("added") != parts.has("deleted"):
            return Measure.ADDED if parts.has("added") else Measure.DELETED
        return Measure.LINES
    if measure := next((measure for measure in _MEASURES if parts.has(measure.value)), None):
        return measure
    if parts.has("months") and not parts.has("busiest", "quietest", "most", "monthly", "average", "compare"):
        return Measure.MONTHS
    if parts.has("commits") and not parts.says("changes"):
        return Measure.COMMITS
    return Measure.FILES if parts.has("files") and parts.says("files") else Measure.COMMITS if parts.has("commits") else None


def want_of(parts: Parts) -> Want | None:
    """None for a fragment, which wants whatever the last question did."""
    return _about_the_figures(parts) or _about_people(parts) or _about_time(parts) or _about_the_work(parts)


def _is_about_someone(parts: Parts) -> bool:
    return bool(parts.mentions) or parts.has("they") or (parts.has("me") and not parts.has("who"))


def _ranks_people(parts: Parts) -> bool:
    if len(parts.mentions) + parts.has("they", "me") > 1 and parts.has("compare", "verdict", "most"):
        return not parts.has("together") and len(parts.mentions) + parts.has("they") > 1 or parts.has("compare")
    if parts.has("together") or (parts.has("knows") and not parts.mentions):
        return False
    if _is_about_someone(parts):
        against_others = parts.has("compare", "most", "busiest", "verdict") and parts.has("people", "else", "group")
        judged = parts.has("verdict") and not parts.has("work", "commits", "months", "compare", "languages", "skills")
        return against_others or (judged and not parts.kinds and not parts.says("at", "in", "with"))
    if not parts.has("who", "people") or (parts.has("count") and not parts.has("who")) or parts.has("months"):
        return False
    if parts.has("biggest") and parts.has("who") and parts.says("commit", "change", "pr", "feature", "fix"):
        return False
    # "Who changed this folder most?" is looking for whom to ask.
    return parts.has("verdict", "skills") or (parts.has("most", "busiest", "quietest", "biggest") and not parts.topic)


def _about_the_figures(parts: Parts) -> Want | None:
    if parts.has("self_review"):
        return Want.SELF_REVIEW
    if parts.has("quality"):
        return Want.QUALITY
    if parts.has("why") and not (parts.says("explain") and parts.has("work") and not parts.has("count", "share")):
        return Want.WHY
    return Want.SOLE_AUTHORS if parts.has("sole") else None


def _about_people(parts: Parts) -> Want | None:
    someone, asks_who = _is_about_someone(parts), parts.has("who", "people")
    if parts.has("together") and (someone or not parts.topic):
        return Want.COLLABORATORS
    if someone and parts.has("who") and parts.has("co_authored", "reviews"):
        return Want.COLLABORATORS
    is_new = parts.has("new") or parts.says("joined", "join") or (parts.has("first") and parts.says("their", "started"))
    if not parts.mentions and (parts.has("newcomers") or (asks_who and is_new and not parts.topic)):
        return Want.NEWCOMERS
    if parts.has("knows") and not (someone and not parts.has("who")) and (asks_who or not parts.has("count", "list") or parts.topic):
        if asks_who or not parts.says("know"):
            return Want.COUNT if parts.has("count") else Want.EXPERTS
    if parts.has("knows") and someone and not parts.topic and not parts.has("count", "languages", "files", "commits"):
        return Want.SKILLS
    if not asks_who or parts.has("count", "compare") or (parts.mentions and not parts.has("else")):
        return None
    if parts.has("first", "latest", "biggest", "smallest") and parts.has("who"):
        return None
    return Want.EXPERTS if parts.topic else Want.CONTRIBUTORS


def _about_time(parts: Parts) -> Want | None:
    if parts.has("difference"):
        return Want.DIFFERENCE
    two_periods = len(parts.times.periods) > 1 and (parts.says("or") or parts.has("most"))
    if (parts.has("compare") and not (parts.has("share") and not parts.times.periods)) or two_periods:
        return Want.SUMMARY if parts.has("without") else Want.COMPARISON
    asks_for_a_month = parts.has("months", "when") and not parts.has("recent", "latest")
    if parts.has("quietest") or (asks_for_a_month and parts.says("least", "fewest")):
        return Want.QUIETEST
    if parts.has("busiest") and not parts.has("repositories", "files"):
        return Want.BUSIEST
    if asks_for_a_month and parts.says("most", "best", "highest"):
        return Want.BUSIEST
    if parts.has("average"):
        return Want.AVERAGE
    return Want.MONTHS if parts.has("monthly") else None


def _about_the_work(parts: Parts) -> Want | None:
    if trait := next((want for cue, want in _TRAITS.items() if parts.has(cue)), None):
        return trait
    if single := next((want for cue, want in _SINGLE_COMMITS.items() if parts.has(cue)), None):
        if not parts.has("count") or parts.has("lines"):
            return single
    if parts.has("breakdown") or (parts.says("kind", "sort") and parts.has("commits")):
        return Want.KINDS
    if parts.has("count", "share") or (parts.has("lines", "months", "reviews") and not parts.has("list")):
        return Want.COUNT
    if parts.has("files") and not parts.topic:
        return Want.AREAS
    if parts.has("recent") and not parts.times.periods:
        return Want.LATEST
    if parts.has("when"):
        return Want.LIST if parts.topic or parts.kinds or parts.has("those", "there") else Want.MONTHS
    asks_outright = parts.says("what", "did") and not (parts.says("about") and parts.continues)
    if parts.has("list") or (asks_outright and (parts.kinds or parts.has("commits", "pull_requests", "co_authored"))):
        return Want.LIST
    does_something = parts.has("work", "added", "deleted", "knows") or (asks_outright and parts.says("build"))
    narrows = parts.continues and not parts.says("what", "did") and bool(parts.kinds or parts.topic)
    if does_something and not narrows:
        return Want.LIST if parts.kinds else Want.SUMMARY
    return Want.SUMMARY if parts.mentions and parts.has("who") else None
