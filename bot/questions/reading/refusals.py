"""Questions that are declined: rankings of people, pay and firing, and what history cannot tell."""

from bot.questions.query import Reason
from bot.questions.reading.parts import Parts


def refusal(parts: Parts) -> Reason | None:
    if parts.has("self_review"):
        return None
    if parts.has("employment"):
        return Reason.EMPLOYMENT
    if parts.has("ranking", "judgement") or _sets_people_against_each_other(parts) or _ranks(parts):
        return Reason.RANKING
    return Reason.UNKNOWABLE if parts.has("unknowable") else None


def _sets_people_against_each_other(parts: Parts) -> bool:
    if parts.has("together") or not parts.is_about_someone:
        return False
    if parts.has("share") and parts.has("share_of_all") and not parts.kinds:
        return True
    has_a_rival = len(parts.mentions) + parts.says("they", "he", "she", "him") + parts.has("me") > 1
    has_a_rival = has_a_rival and not parts.has("first", "latest") and not parts.times.periods[1:]
    has_a_rival = has_a_rival or (parts.has("people", "else", "group") and not parts.times.periods[1:])
    return has_a_rival and parts.has("compare", "verdict", "most", "busiest") and not _is_about_work(parts)


def _ranks(parts: Parts) -> bool:
    if parts.has("together") or (parts.has("knows") and not parts.mentions):
        return False
    if parts.is_about_someone:
        is_harmless = parts.has("commits", "months", "compare", "languages", "skills", "files") or parts.kinds
        return parts.has("verdict") and not is_harmless and not parts.says("at", "in", "with", "what", "summary")
    if (
        not parts.has("who", "people")
        or (parts.has("count", "compare") and not parts.has("who"))
        or parts.has("months")
    ):
        return False
    if _is_about_work(parts) or (parts.has("recent", "latest") and not parts.has("most", "busiest", "verdict")):
        return False
    # "Who changed this folder most?" is looking for whom to ask.
    return parts.has("verdict") or (parts.has("most", "busiest", "quietest", "biggest", "skills") and not parts.topic)


def _is_about_work(parts: Parts) -> bool:
    """The biggest change is a commit, whoever made it."""
    return parts.has("biggest") and parts.says("commit", "change", "pr", "feature", "fix")
