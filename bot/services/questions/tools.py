"""The read-only tools that a language model or an MCP client may call. Their docstrings are what it reads."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from bot.access import Audience
from bot.errors import CommitcardError
from bot.questions import tools
from bot.questions.query import Intent, Mark, Query
from bot.questions.results import (
    ChangeDetails,
    Counts,
    DigestResult,
    Experts,
    Matches,
    Overview,
    ProfileResult,
    Result,
)
from bot.questions.tools import Grouping, Order
from bot.records import Kind
from bot.services.digests.compose import Digests
from bot.services.profiles import Profiles
from bot.services.questions.runner import Asker, QueryRunner

_MAX_LENGTH = 300
_REFERENCE = re.compile(
    r"(?:https?://[^/]+/)?(?:([\w.-]+/[\w.-]+)(?:/pull/|/issues/|/commit/|#|@)|#)?(?:(\d{1,6})|([\da-f]{7,40}))(?:[/?#].*)?",
    re.IGNORECASE,
)

Who = Annotated[str, Field(max_length=_MAX_LENGTH, description="A name, a GitHub login or person:ID.")]
Place = Annotated[
    str,
    Field(
        max_length=_MAX_LENGTH,
        description="Repositories (owner/name or owner/*), a folder (owner/name:path/to/folder) or a team, "
        "with spaces between them. Empty for everything.",
    ),
]
When = Annotated[
    str,
    Field(
        max_length=_MAX_LENGTH,
        description="2026, 2026-06, Q2 2026, last month, 2026-01-15..2026-03-01, a release's tag for what is new in "
        "it, or TAG..TAG for what came after the first up to the second. Empty for all history.",
    ),
]
Text = Annotated[
    str,
    Field(max_length=_MAX_LENGTH, description="A few words in the commits' language, or the path of a file or folder."),
]
Only = Annotated[
    Literal["security", "breaking", "unreleased"] | None,
    Field(description="Only what authors marked or described so, or what no release holds yet."),
]


class Tools:
    """The tools for one audience, which no argument can change. Any call can raise `CommitcardError`."""

    def __init__(self, runner: QueryRunner, profiles: Profiles, digests: Digests, audience: Audience) -> None:
        self._runner = runner
        self._profiles = profiles
        self._digests = digests
        self._asker = Asker(audience, is_private=False)
        self.last_query: Query | None = None
        """What the latest call was about."""

    @property
    def all(self) -> list[Callable[..., Awaitable[Result]]]:
        return [self.overview, self.profile, self.digest, self.search, self.count, self.change, self.experts]

    async def overview(self) -> Overview:
        """List the repositories and teams, with the latest releases, how fresh each is, and today's date.

        Only one branch of each is known, and `count` tells when that begins. Other branches and their tags are unknown.
        """
        return await self._runner.read(self._asker, partial(tools.overview, zone=self._runner.zone))

    async def profile(self, who: Who, period: When = "") -> ProfileResult:
        """Tell what one person built: totals, main changes, what they created, skills and whom they work with."""
        query = await self._query(Intent.SUMMARY, who=who, period=period)
        if query.person is None:
            raise CommitcardError("Give a name or a login as `who`.")
        card = await self._profiles.card(query.person, query.period, self._asker.audience, brief=True)
        return ProfileResult.of(card, self._runner.zone)

    async def digest(self, scope: Place = "", period: When = "") -> DigestResult:
        """Tell what a team, repository or folder shipped in a period or a release, who took part and who was new.

        With no period, it covers the three months up to the latest commit.
        """
        audience, read = self._asker.audience, partial(tools.read_arguments, who="", scope=scope, period=period)
        query, place = await self._runner.read(self._asker, read)
        await self._digests.check_folders(place, audience)
        when = query.period or await self._digests.latest_months(place, audience)
        self.last_query = replace(query, period=when)
        return DigestResult.of(await self._digests.compose(place, when, audience, brief=True), self._runner.zone)

    async def search(
        self,
        text: Text = "",
        who: Who = "",
        scope: Place = "",
        period: When = "",
        kind: Kind | None = None,
        only: Only = None,
        order: Order = "best",
        limit: Annotated[int, Field(ge=1, le=25)] = 10,
        skip: Annotated[int, Field(ge=0)] = 0,
    ) -> Matches:
        """Find landed commits by words in their titles, descriptions and paths, or by the filters alone.

        The order `best` gives the nearest matches, or with no text the most important changes. The other orders list
        exactly the commits that `total` counts: those with every word in their title, or in the paths of much of what
        they change, or failing both in their description. To find when a file began, give its name or path. Code and
        diffs are not searched, and bots' commits are left out.
        """
        query = await self._query(Intent.LIST, text, who, scope, period, kind, only)
        return await self._runner.run(query, self._asker, partial(tools.search, order=order, skip=skip, limit=limit))

    async def count(
        self,
        text: Text = "",
        who: Who = "",
        scope: Place = "",
        period: When = "",
        kind: Kind | None = None,
        only: Only = None,
        by: Grouping | None = None,
    ) -> Counts:
        """Count commits, lines and people, with the filters of `search`, in all and optionally by group.

        Merge commits and bots are left out. A commit is dated by when it landed. People are never ranked.
        """
        query = await self._query(Intent.COUNT, text, who, scope, period, kind, only)
        return await self._runner.run(query, self._asker, partial(tools.count, by=by))

    async def change(
        self,
        ref: Annotated[str, Field(max_length=_MAX_LENGTH, description="An id, a hash, #NUMBER or a URL.")],
        repository: Annotated[str, Field(max_length=_MAX_LENGTH, description="Where several have that number.")] = "",
    ) -> ChangeDetails:
        """Tell all about one pull request or commit: its description, files, release and related changes.

        A later removal or rewrite is listed only if its message names this one; otherwise `search` for it.
        """
        if not (match := _REFERENCE.fullmatch(ref.strip())):
            raise CommitcardError("Give an id, a hash or a pull request's number as `ref`; `search` finds them.")
        topic = f"#{match[2]}" if match[2] else match[3].lower()
        query = await self._query(Intent.CHANGE, topic, scope=repository or match[1] or "")
        return await self._runner.run(query, self._asker, tools.change)

    async def experts(self, topic: Text, scope: Place = "", period: When = "") -> Experts:
        """Find whom to ask about a topic, a file or a folder."""
        if not topic.strip():
            raise CommitcardError("Give some words or a path as `topic`.")
        query = await self._query(Intent.EXPERTS, topic, scope=scope, period=period)
        return await self._runner.run(query, self._asker, tools.experts)

    async def _query(
        self,
        want: Intent,
        text: str = "",
        who: str = "",
        scope: str = "",
        period: str = "",
        kind: Kind | None = None,
        only: str | None = None,
    ) -> Query:
        read = partial(tools.read_arguments, who=who, scope=scope, period=period)
        query, _ = await self._runner.read(self._asker, read)
        topic, kinds, mark = " ".join(text.split()), (kind,) if kind else (), Mark(only) if only else None
        self.last_query = replace(
            query, want=want, topic=topic, description=topic, kinds=kinds, mark=mark, every_word=True
        )
        return self.last_query
