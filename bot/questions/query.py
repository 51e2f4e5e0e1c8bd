"""What a question comes to. Conversations and buttons store these, so no name or value here can change."""

from dataclasses import dataclass
from enum import StrEnum

from bot.analysis.periods import Period
from bot.records import Folder, Kind, Person


class Intent(StrEnum):
    SUMMARY = "summary"
    LIST = "list"
    COUNT = "count"
    FIRST = "first"
    LATEST = "latest"
    BIGGEST = "biggest"
    SMALLEST = "smallest"
    MONTHS = "months"
    BUSIEST = "busiest"
    QUIETEST = "quietest"
    AVERAGE = "average"
    KINDS = "kinds"
    COMPARISON = "comparison"
    DIFFERENCE = "difference"
    LANGUAGES = "languages"
    SKILLS = "skills"
    REPOSITORIES = "repositories"
    AREAS = "areas"
    COLLABORATORS = "collaborators"
    QUALITY = "quality"
    EXPERTS = "experts"
    SOLE_AUTHORS = "sole_authors"
    CONTRIBUTORS = "contributors"
    NEWCOMERS = "newcomers"
    WHY = "why"
    SELF_REVIEW = "self_review"
    CHANGE = "change"
    IN_PROGRESS = "in_progress"
    WAITING = "waiting"
    MERGE_TIME = "merge_time"
    REVIEW_LOAD = "review_load"


class Facet(StrEnum):
    """What is asked of one change. The answer tells all of these, and leads with this one."""

    ALL = "all"
    WHO = "who"
    WHEN = "when"
    WHY = "why"
    RELEASE = "release"
    CAUSE = "cause"
    LATER = "later"


class Action(StrEnum):
    """What the change that is sought did to its subject."""

    ADDED = "added"
    REMOVED = "removed"
    FIXED = "fixed"
    REVERTED = "reverted"


class Mark(StrEnum):
    SECURITY = "security"
    BREAKING = "breaking"
    UNRELEASED = "unreleased"


class Measure(StrEnum):
    COMMITS = "commits"
    LINES = "lines"
    ADDED = "added"
    DELETED = "deleted"
    FILES = "files"
    MONTHS = "months"
    PEOPLE = "people"
    REVIEWS = "reviews"
    PULL_REQUESTS = "pull_requests"
    CO_AUTHORED = "co_authored"
    SHARE = "share"


ABOUT_ONE_PERSON = frozenset({Intent.SKILLS, Intent.COLLABORATORS, Intent.QUALITY, Intent.SELF_REVIEW})
ABOUT_EVERYONE = frozenset({Intent.EXPERTS, Intent.CONTRIBUTORS, Intent.NEWCOMERS})
ABOUT_WHAT_IS_OPEN = frozenset({Intent.IN_PROGRESS, Intent.WAITING})
# For one person these would be a grade.
ABOUT_A_GROUP = frozenset({Intent.MERGE_TIME, Intent.REVIEW_LOAD})
COMPARING = frozenset({Intent.COMPARISON, Intent.DIFFERENCE})


@dataclass(frozen=True, slots=True)
class Query:
    """People and repositories are ids, so that storing a query tells nobody a name."""

    want: Intent = Intent.SUMMARY
    measure: Measure = Measure.COMMITS
    person: int | None = None
    period: Period | None = None
    against: Period | None = None
    repositories: tuple[int, ...] = ()
    team: str = ""
    kinds: tuple[Kind, ...] = ()
    topic: str = ""
    """Words, a path, a pull request's `#number` or a hash."""
    limit: int = 1
    skip: int = 0
    """How many of the latest or the first to pass over."""
    hints: str = ""
    """The question's everyday words. They help to choose among matches, and none has to match."""
    facet: Facet = Facet.ALL
    action: Action | None = None
    mark: Mark | None = None
    also: tuple[int, ...] = ()
    """Further people whose work is asked about."""
    without: tuple[int, ...] = ()
    """People to leave out."""
    among: tuple[str, ...] = ()
    """The hashes of the commits to choose from."""
    near: str = ""
    """The hash of the commit under discussion, which is meant if the topic fits it."""
    description: str = ""
    """The topic with its hints, in the asker's order, for a search by meaning."""
    ongoing: bool = False
    """Whether it asks what someone is doing now, which open pull requests tell too."""
    folders: tuple[Folder, ...] = ()
    """The parts to which some of its repositories are limited."""
    every_word: bool = False
    """Whether even such a word as "service" in the topic has to match."""


@dataclass(frozen=True, slots=True)
class Occasion:
    """When a commit landed and was released, which "that month" and "that release" then mean."""

    month: Period
    release: Period | None = None


@dataclass(frozen=True, slots=True)
class ConversationState:
    """What a conversation is about. Its person and period outlast a question that has no use for them."""

    last: Query | None = None
    person: int | None = None
    period: Period | None = None
    repositories: tuple[int, ...] = ()
    team: str = ""
    commit: str = ""
    """The hash of the one commit that the last answer singled out, which "it" then means."""
    awaits_person: bool = False
    """The last question named someone whom we could not place, so "they" is nobody."""
    opening: bool = False
    """Nothing has been asked yet: this is the card or digest that heads the thread."""
    shown: tuple[str, ...] = ()
    """The hashes of the commits that the last answer listed, in its order."""
    missed: bool = False
    """The last question matched nothing, so "it" and "those" are nothing."""
    occasion: Occasion | None = None
    folders: tuple[Folder, ...] = ()

    @classmethod
    def under(
        cls,
        person: int | None = None,
        period: Period | None = None,
        repositories: tuple[int, ...] = (),
        team: str = "",
        folders: tuple[Folder, ...] = (),
    ) -> "ConversationState":
        """The start of a conversation under a card or a digest."""
        query = Query(person=person, period=period, repositories=repositories, team=team, folders=folders)
        return cls(query, person, period, repositories, team, opening=True, folders=folders)


class Reason(StrEnum):
    UNCLEAR = "unclear"
    GREETING = "greeting"
    UNKNOWN_PERSON = "unknown_person"
    WHICH_PERSON = "which_person"
    SEVERAL_PEOPLE = "several_people"
    WHO_ARE_YOU = "who_are_you"
    UNLINKED_MENTION = "unlinked_mention"
    NEEDS_PERSON = "needs_person"
    NEEDS_PERIOD = "needs_period"
    NEEDS_TOPIC = "needs_topic"
    BAD_PERIOD = "bad_period"
    WHICH_RELEASE = "which_release"
    UNKNOWN_RELEASE = "unknown_release"
    OFF_BRANCH = "off_branch"
    NOTHING_SHOWN = "nothing_shown"
    UNKNOWN_REPOSITORY = "unknown_repository"
    EXCLUSION = "exclusion"
    THRESHOLD = "threshold"
    NOT_VISIBLE = "out_of_sight"
    RANKING = "ranking"
    GROUPS_ONLY = "groups_only"
    EMPLOYMENT = "employment"
    UNKNOWABLE = "unknowable"


@dataclass(frozen=True, slots=True)
class Clarification:
    """Why a question became no query."""

    trouble: Reason
    words: str = ""
    candidates: tuple[Person, ...] = ()
