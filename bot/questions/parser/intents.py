"""Decides from a question's cues what it wants and what it counts. The more particular a want, the earlier."""

from bot.questions.parser.parts import Parts
from bot.questions.parser.tokens import TokenRole
from bot.questions.query import Action, Facet, Intent, Mark, Measure
from bot.questions.topic import is_path, is_reference
from config.vocabulary.cues import Cue

_MEASURES = (Measure.SHARE, Measure.CO_AUTHORED, Measure.REVIEWS, Measure.PEOPLE, Measure.PULL_REQUESTS)
_SINGLE_COMMITS = {
    Cue.SMALLEST: Intent.SMALLEST,
    Cue.BIGGEST: Intent.BIGGEST,
    Cue.FIRST: Intent.FIRST,
    Cue.LATEST: Intent.LATEST,
}
_FACETS = {
    Facet.CAUSE: (Cue.CAUSE,),
    Facet.LATER: (Cue.LATER,),
    Facet.WHY: (Cue.WHY, Cue.REASON),
    Facet.RELEASE: (Cue.RELEASE, Cue.WHICH_RELEASE),
    Facet.WHEN: (Cue.WHEN,),
    Facet.WHO: (Cue.WHO,),
}
_ACTIONS = {Action.REVERTED: Cue.REVERT, Action.REMOVED: Cue.REMOVAL, Action.FIXED: Cue.BUG, Action.ADDED: Cue.ORIGIN}
_TRAITS = {Cue.LANGUAGES: Intent.LANGUAGES, Cue.REPOSITORIES: Intent.REPOSITORIES, Cue.SKILLS: Intent.SKILLS}


def measure_of(parts: Parts) -> Measure | None:
    if _sizes_a_group(parts):
        return Measure.PEOPLE
    if parts.says("how") and parts.says("big", "large") and parts.has(Cue.COMMITS) and parts.times.periods[1:]:
        return Measure.COMMITS  # how big the gap between two counts is
    if parts.has(Cue.LINES) or parts.says("additions", "deletions", "insertions") or _is_a_bare_direction(parts):
        if parts.has(Cue.ADDED) == parts.has(Cue.DELETED):
            return Measure.LINES
        return Measure.ADDED if parts.has(Cue.ADDED) else Measure.DELETED
    # In "how many commits did Ada author?" and "the last person to touch it", nobody is being counted.
    is_of_one = parts.mentions or (parts.has(Cue.LATEST) and parts.says("person"))
    named = (each for each in _MEASURES if parts.has(Cue(each)) and not (each is Measure.PEOPLE and is_of_one))
    if measure := next(named, None):
        return measure
    picks_a_month = parts.has(
        Cue.BUSIEST, Cue.QUIETEST, Cue.MOST, Cue.MONTHLY, Cue.AVERAGE, Cue.COMPARE, Cue.FIRST, Cue.LATEST
    )
    if parts.has(Cue.MONTHS) and not picks_a_month and len(parts.times.periods) < 2:
        return Measure.MONTHS
    if parts.says("files"):
        return Measure.FILES
    return Measure.COMMITS if parts.has(Cue.COMMITS) else None


def intent_of(parts: Parts) -> Intent | None:
    """None for a fragment, which wants whatever the last question did."""
    readers = (
        _about_pull_requests,
        _about_a_change,
        _about_the_figures,
        _about_people,
        _about_time,
        _about_traits,
        _about_one_commit,
        _about_the_work,
    )
    return next(filter(None, (read(parts) for read in readers)), None)


def facet_of(parts: Parts) -> Facet:
    """Return what is asked of one change. The more particular, the earlier."""
    if parts.says("what") and parts.says("caused", "made") and parts.has(Cue.CAUSE) and not parts.has(Cue.ISSUE):
        return Facet.WHY  # an account of the fault will do, where no earlier change is blamed
    return next((facet for facet, cues in _FACETS.items() if parts.has(*cues)), Facet.ALL)


def action_of(parts: Parts) -> Action | None:
    if parts.has(Cue.CAUSE) and not parts.has(Cue.REVERT):
        return Action.FIXED
    unsaid = Action.ADDED if parts.has(Cue.WHICH_RELEASE) else None
    return next((action for action, cue in _ACTIONS.items() if parts.has(cue)), unsaid)


def mark_of(parts: Parts) -> Mark | None:
    return next((mark for mark in Mark if parts.has(Cue(mark))), None)


def asks_for_a_release(parts: Parts) -> bool:
    """Whether a release is what is asked for, rather than where to look."""
    return parts.has(Cue.WHICH_RELEASE) or (parts.has(Cue.RELEASE) and not parts.times.periods)


def undoes_anothers_work(parts: Parts) -> bool:
    """In "who reverted Ada's fix?", the change that is sought is not Ada's."""
    return (
        bool(parts.mentions) and parts.words[0] == "who" and parts.has(Cue.REVERT, Cue.REMOVAL) and not parts.excluded
    )


def _about_pull_requests(parts: Parts) -> Intent | None:
    if parts.has(Cue.WHY, Cue.REASON, Cue.CAUSE) or is_reference(parts.topic):
        return None
    if parts.topic and parts.has(Cue.WHO, Cue.WHEN) and parts.has(Cue.ORIGIN, Cue.BUG, Cue.REMOVAL):
        return None  # "who added the review queue?" is about the software
    wanted = (Intent.WAITING, Intent.IN_PROGRESS, Intent.REVIEW_LOAD, Intent.MERGE_TIME)
    return next((want for want in wanted if parts.has(Cue(want))), None)


def _about_a_change(parts: Parts) -> Intent | None:
    """Tell a question about one change from one about all the work on a topic."""
    topic = parts.topic
    if parts.nth is not None:
        return None if parts.has(Cue.LINES) else Intent.CHANGE
    if not topic and parts.has(Cue.WHO, Cue.WHEN) and parts.says("created") and parts.says("file", "folder"):
        return Intent.FIRST
    if not topic or parts.has(Cue.SELF_REVIEW, Cue.SOLE, Cue.NEWCOMERS):
        return None
    if is_reference(topic):
        asks_for_a_figure = parts.has(Cue.LINES) or (parts.has(Cue.WHY) and parts.kinds and parts.says("is", "a"))
        return None if asks_for_a_figure and not parts.has(Cue.REASON) else Intent.CHANGE
    if parts.has(Cue.KNOWS, Cue.LATEST, Cue.BIGGEST, Cue.SMALLEST) and not parts.has(Cue.WHY, Cue.REASON, Cue.RELEASE):
        return None
    if parts.has(Cue.COUNT) and parts.says("many", "number", "count", "much"):
        return None
    if is_path(topic):
        is_origin = parts.has(Cue.WHO, Cue.WHEN) and parts.says("added", "created", "introduced", "started", "thank")
        if parts.has(Cue.WHY, Cue.REASON, Cue.RELEASE, Cue.REMOVAL) and not parts.times.periods:
            return Intent.CHANGE
        return Intent.FIRST if is_origin else None
    if parts.has(Cue.WHY, Cue.REASON, Cue.CAUSE, Cue.LATER) or asks_for_a_release(parts):
        return Intent.CHANGE
    if undoes_anothers_work(parts):
        return Intent.CHANGE
    if parts.mentions or parts.has(Cue.THEY, Cue.ME) or TokenRole.PERSON in parts.excluded:
        return None
    if parts.has(Cue.WHO):
        is_ongoing = parts.has(Cue.MOST, Cue.ELSE) or parts.says(
            "works", "worked", "working", "touched", "touches", "bugs"
        )
        is_ongoing = is_ongoing and not (parts.describes and parts.has(Cue.ORIGIN))
        return None if is_ongoing or (parts.says("contributed", "committed") and parts.says("to")) else Intent.CHANGE
    asks_if_it_exists = parts.words[0] in ("does", "can", "is") and not parts.has(Cue.THOSE)
    asks_for_one = parts.describes and not parts.says("commits", "changes", "fixes", "features", "prs", "live")
    asks_for_one = asks_for_one and not (parts.says("what") and parts.has(Cue.WORK))
    asks_for_one = asks_for_one or (parts.says("where") and parts.has(Cue.BUG))
    return Intent.CHANGE if parts.has(Cue.WHEN, Cue.FIRST, Cue.ISSUE) or asks_if_it_exists or asks_for_one else None


def _is_a_bare_direction(parts: Parts) -> bool:
    """As in "and deleted?"."""
    return (
        parts.has(Cue.ADDED, Cue.DELETED)
        and parts.cues <= {Cue.ADDED, Cue.DELETED, Cue.ALSO, Cue.ORIGIN, Cue.REMOVAL}
        and len(parts.words) <= 2
    )


def _sizes_a_group(parts: Parts) -> bool:
    """How big a team is, is told in people."""
    is_a_group = parts.has(Cue.PEOPLE) or parts.says("team", "community")
    is_code = parts.says("lines", "loc", "code", "commit", "commits", "change", "pr") or parts.is_about_someone
    return parts.has(Cue.LINES) and parts.says("big", "large", "size") and is_a_group and not is_code


def _about_the_figures(parts: Parts) -> Intent | None:
    if parts.has(Cue.SELF_REVIEW):
        return Intent.SELF_REVIEW
    if parts.has(Cue.QUALITY):
        return Intent.QUALITY
    if parts.has(Cue.WHO) and parts.says("explain"):
        return Intent.EXPERTS
    if (
        parts.has(Cue.WHY)
        and not parts.has(Cue.FIRST, Cue.LATEST)
        and not (parts.says("explain") and parts.has(Cue.WORK) and not parts.has(Cue.COUNT, Cue.SHARE))
    ):
        return Intent.WHY
    return Intent.SOLE_AUTHORS if parts.has(Cue.SOLE) else None


def _about_people(parts: Parts) -> Intent | None:
    someone, asks_who = parts.is_about_someone, parts.has(Cue.WHO, Cue.PEOPLE)
    if parts.has(Cue.TOGETHER) and (someone or not (parts.topic or parts.repositories)):
        return Intent.COLLABORATORS
    if someone and parts.has(Cue.WHO) and parts.has(Cue.CO_AUTHORED, Cue.REVIEWS) and not parts.has(Cue.KNOWS):
        return Intent.COLLABORATORS
    is_new = (
        parts.has(Cue.NEW) or parts.says("joined", "join") or (parts.has(Cue.FIRST) and parts.says("their", "started"))
    )
    if not parts.mentions and (
        parts.has(Cue.NEWCOMERS) or ((asks_who or parts.says("were", "are")) and is_new and not parts.kinds)
    ):
        return Intent.NEWCOMERS
    if parts.has(Cue.COUNT, Cue.COMPARE) or _sizes_a_group(parts) or _compares_repositories(parts):
        return None
    if parts.has(Cue.WHO, Cue.KNOWS) and TokenRole.PERSON in parts.excluded:
        return Intent.EXPERTS if parts.topic or parts.has(Cue.KNOWS) else Intent.CONTRIBUTORS
    if (
        parts.has(Cue.KNOWS)
        and (not parts.mentions or parts.has(Cue.ELSE))
        and (asks_who or ((parts.topic or parts.repositories) and not someone))
    ):
        return Intent.EXPERTS
    if (
        not asks_who
        or (parts.mentions and not parts.has(Cue.ELSE))
        or ((parts.has(Cue.WHO) or parts.says("person")) and parts.has(*_SINGLE_COMMITS))
    ):
        return None
    return Intent.EXPERTS if parts.topic or (parts.has(Cue.THERE) and not parts.has(Cue.THOSE)) else Intent.CONTRIBUTORS


def _about_time(parts: Parts) -> Intent | None:
    if _compares_repositories(parts):
        return Intent.COMPARISON
    if parts.has(Cue.DIFFERENCE):
        return Intent.DIFFERENCE
    wants_each = (
        parts.has(Cue.COMPARE)
        or (parts.says("more", "mostly", "mainly") and parts.says("or"))
        or parts.words.count("many") > 1
    )
    if wants_each and len(parts.kinds) > 1 and len(parts.times.periods) < 2 and not parts.has(Cue.WITHOUT):
        return Intent.KINDS
    weighs_two = len(parts.times.periods) > 1 and (parts.says("or") or parts.has(Cue.MOST, Cue.VERDICT, Cue.BUSIEST))
    if (
        weighs_two
        or _lists_periods_apart(parts)
        or (parts.has(Cue.COMPARE) and (parts.times.periods or not parts.has(Cue.SHARE)))
    ):
        return Intent.COMPARISON
    asks_for_a_month = parts.has(Cue.MONTHS, Cue.WHEN) and not parts.has(Cue.RECENT, Cue.LATEST)
    if parts.has(Cue.QUIETEST) or (asks_for_a_month and parts.says("least", "fewest")):
        return Intent.QUIETEST
    is_peak = parts.has(Cue.BUSIEST) and not parts.has(Cue.REPOSITORIES, Cue.FILES)
    if is_peak or (asks_for_a_month and parts.says("most", "best", "highest")):
        return Intent.BUSIEST
    if parts.has(Cue.AVERAGE):
        return Intent.AVERAGE
    return Intent.MONTHS if parts.has(Cue.MONTHLY) else None


def _compares_repositories(parts: Parts) -> bool:
    sets_apart = parts.has(Cue.COMPARE) or parts.says("or", "more", "each")
    return len(parts.repositories) > 1 and len(parts.times.periods) < 2 and sets_apart and not parts.has(Cue.KNOWS)


def _lists_periods_apart(parts: Parts) -> bool:
    """One span from January to March would take in February, which "January and March" does not ask for."""
    periods = sorted(parts.times.periods)
    if len(periods) == 2 and all(period.releases for period in periods):
        return True
    is_apart = len(periods) == 2 and (periods[1].start - periods[0].end).days > 1
    return is_apart and parts.says("and") and not parts.says("between")


def _about_traits(parts: Parts) -> Intent | None:
    if (
        parts.says("where")
        and not parts.has(Cue.BUG)
        and not parts.is_about_someone
        and (parts.topic or parts.says("code", "live", "lives", "located"))
    ):
        return Intent.AREAS
    if (
        parts.has(Cue.FILES)
        and not parts.has(Cue.COUNT, Cue.LINES)
        and (parts.says("where", "what", "which") or not parts.topic)
    ):
        return None if parts.has(*_SINGLE_COMMITS) and parts.has(Cue.COMMITS, Cue.WORK) else Intent.AREAS
    if (
        parts.has(Cue.COUNT)
        and (parts.has(Cue.COMMITS, Cue.LINES) or parts.kinds)
        and not parts.says("per", "each", "by")
    ):
        return None
    trait = next((want for cue, want in _TRAITS.items() if parts.has(cue)), None)
    is_expert = (
        parts.has(Cue.KNOWS) and parts.is_about_someone and not (parts.topic or parts.has(Cue.COMMITS, Cue.COUNT))
    )
    return trait or (Intent.SKILLS if is_expert else None)


def _about_one_commit(parts: Parts) -> Intent | None:
    if parts.has(Cue.COUNT) and not (parts.has(Cue.LINES) and parts.has(Cue.COMMITS, Cue.THOSE)):
        return None
    if parts.says("top", "best", "main") and not parts.has(Cue.LANGUAGES) and (parts.has(Cue.COMMITS) or parts.kinds):
        return Intent.BIGGEST
    asks_for_its_origin = parts.has(Cue.WHEN) and parts.topic and parts.says("added", "introduced", "created")
    is_a_debut = asks_for_its_origin or (parts.mentions and parts.has(Cue.IS_NEW))
    return next((want for cue, want in _SINGLE_COMMITS.items() if parts.has(cue)), Intent.FIRST if is_a_debut else None)


def _about_the_work(parts: Parts) -> Intent | None:
    if any(period.releases for period in parts.times.periods) and not (
        parts.has(Cue.COUNT, Cue.BREAKDOWN) or parts.kinds
    ):
        return Intent.SUMMARY
    if mark_of(parts) and not parts.has(Cue.COUNT):
        return Intent.LIST
    if parts.has(Cue.COUNT) and parts.says("theme", "themes", "gist", "highlights"):
        return Intent.SUMMARY  # which gives the count too
    if parts.has(Cue.BREAKDOWN) or (parts.says("kind", "sort") and parts.has(Cue.COMMITS)):
        return Intent.KINDS
    if (
        parts.has(Cue.COUNT, Cue.SHARE)
        or _is_a_bare_direction(parts)
        or (parts.has(Cue.LINES, Cue.MONTHS, Cue.REVIEWS) and parts.has(Cue.WORK, Cue.ADDED, Cue.DELETED))
    ):
        return Intent.COUNT
    if parts.has(Cue.RECENT) and not parts.times.periods:
        return Intent.LATEST
    if parts.has(Cue.WHEN):
        return Intent.LIST if parts.topic or parts.kinds or parts.has(Cue.THOSE, Cue.THERE) else Intent.MONTHS
    asks_outright = parts.says("what", "did", "has") and not (parts.says("about") and parts.continues)
    if parts.has(Cue.LIST) or (
        asks_outright and (parts.kinds or parts.has(Cue.COMMITS, Cue.PULL_REQUESTS, Cue.CO_AUTHORED))
    ):
        return Intent.LIST
    only_narrows = parts.continues and not asks_outright and bool(parts.kinds or parts.topic)
    if (
        parts.has(Cue.WORK, Cue.ADDED, Cue.DELETED, Cue.KNOWS)
        or (asks_outright and parts.says("what") and parts.says("did", "has", "was", "have"))
    ) and not only_narrows:
        return Intent.LIST if parts.kinds else Intent.SUMMARY
    return Intent.SUMMARY if parts.mentions and parts.has(Cue.WHO) else None
