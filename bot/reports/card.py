"""A profile together with how fresh and how whole its sources are, which changes more often than it does."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot.records import LookUp, Repository, Route
from bot.reports.profile import Profile


@dataclass(frozen=True, eq=False)
class Card:
    """Equal only to itself, which makes it a cheap key for whatever is derived from it."""

    profile: Profile
    repositories: list[Repository]
    """All that the audience may see."""
    worked_in: list[Repository]
    """Those in which the person appears at any time."""
    look_up: LookUp | None

    @cached_property
    def fetched_at(self) -> datetime | None:
        """When the stalest of the profile's repositories was last read."""
        names = self.profile.repository_names
        covered = [each for each in self.repositories if each.name in names] if names else self.repositories
        return min((each.fetched_at for each in covered if each.fetched_at), default=None)

    @property
    def read_by_api(self) -> list[Repository]:
        return [each for each in self.worked_in if each.route == Route.API]

    @property
    def pull_requests(self) -> int | None:
        return len(self.profile.merged) if self.profile.merged or self._github_was_read else None

    @property
    def reviews(self) -> int | None:
        return len(self.profile.reviewed) if self.profile.reviewed or self._github_was_read else None

    @property
    def co_authored(self) -> int | None:
        """The API cannot search for co-authors."""
        return None if self.read_by_api else len(self.profile.co_authored)

    @property
    def knows_lines(self) -> bool:
        """Without a token, the API gives commits without their files."""
        return not (self.read_by_api and self.look_up and not self.look_up.had_token)

    @property
    def _github_was_read(self) -> bool:
        looked_up = self.look_up and self.look_up.saw_activity
        return bool(self.profile.person.account_id and (looked_up or any(each.pulls_read for each in self.worked_in)))
