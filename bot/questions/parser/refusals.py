"""Questions that are declined: rankings of people, pay and firing, and what history cannot tell."""

from bot.questions.parser.parts import Parts
from bot.questions.query import ABOUT_A_GROUP, ABOUT_WHAT_IS_OPEN, Intent, Reason
from config.vocabulary.cues import Cue


def refusal(parts: Parts, want: Intent) -> Reason | None:
    """Say why a question is declined. In one about a change and no person, such words are about the software."""
    if parts.has(Cue.SELF_REVIEW) or (
        want is Intent.CHANGE and not parts.is_about_someone and not parts.has(Cue.JUDGEMENT, Cue.EMPLOYMENT)
    ):
        return None
    if parts.says("where") and parts.says("code", "live", "lives") and not parts.is_about_someone:
        return None
    if parts.has(Cue.EMPLOYMENT):
        return Reason.EMPLOYMENT
    if want in ABOUT_A_GROUP:
        is_of_people = parts.has(Cue.WHO, Cue.RANKING, Cue.JUDGEMENT) or parts.mentions or parts.has(Cue.ME)
        return Reason.GROUPS_ONLY if is_of_people else None
    if parts.has(Cue.RANKING, Cue.JUDGEMENT) or _sets_people_against_each_other(parts) or _ranks(parts):
        return Reason.RANKING
    if want in ABOUT_WHAT_IS_OPEN and parts.has(Cue(want)):
        return None
    is_a_stand_in = parts.has(Cue.AWAY) and parts.has(Cue.WHO) and parts.is_about_someone
    return Reason.UNKNOWABLE if parts.has(Cue.UNKNOWABLE) and not is_a_stand_in else None


def _sets_people_against_each_other(parts: Parts) -> bool:
    if parts.has(Cue.TOGETHER) or not parts.is_about_someone:
        return False
    if parts.has(Cue.SHARE) and parts.has(Cue.SHARE_OF_ALL) and not parts.kinds:
        return True
    has_a_rival = len(parts.mentions) + parts.says("they", "he", "she", "him") + parts.has(Cue.ME) > 1
    has_a_rival = has_a_rival and not parts.has(Cue.FIRST, Cue.LATEST) and not parts.times.periods[1:]
    has_a_rival = has_a_rival or (parts.has(Cue.PEOPLE, Cue.ELSE, Cue.GROUP) and not parts.times.periods[1:])
    return has_a_rival and parts.has(Cue.COMPARE, Cue.VERDICT, Cue.MOST, Cue.BUSIEST) and not _is_about_work(parts)


def _ranks(parts: Parts) -> bool:
    if parts.has(Cue.TOGETHER) or (parts.has(Cue.KNOWS) and not parts.mentions):
        return False
    if parts.is_about_someone:
        is_harmless = (
            parts.has(Cue.COMMITS, Cue.MONTHS, Cue.COMPARE, Cue.LANGUAGES, Cue.SKILLS, Cue.FILES) or parts.kinds
        )
        return parts.has(Cue.VERDICT) and not is_harmless and not parts.says("at", "in", "with", "what", "summary")
    if (
        not parts.has(Cue.WHO, Cue.PEOPLE)
        or (parts.has(Cue.COUNT, Cue.COMPARE) and not parts.has(Cue.WHO))
        or parts.has(Cue.MONTHS)
        or (len(parts.repositories) > 1 and not parts.has(Cue.WHO))
    ):
        return False
    if _is_about_work(parts) or (
        parts.has(Cue.RECENT, Cue.LATEST) and not parts.has(Cue.MOST, Cue.BUSIEST, Cue.VERDICT)
    ):
        return False
    # "Who changed this folder most?" is looking for whom to ask.
    return parts.has(Cue.VERDICT) or (
        parts.has(Cue.MOST, Cue.BUSIEST, Cue.QUIETEST, Cue.BIGGEST, Cue.SKILLS)
        and not (parts.topic or parts.has(Cue.THERE))
    )


def _is_about_work(parts: Parts) -> bool:
    """The biggest change is a commit, whoever made it."""
    return parts.has(Cue.BIGGEST) and parts.says("commit", "change", "pr", "feature", "fix")
