"""Commands about repositories."""

from dataclasses import dataclass

from handlers.commands.base import Command


@dataclass(frozen=True)
class Status(Command):
    page: int = 1


@dataclass(frozen=True)
class Track(Command):
    source: str


@dataclass(frozen=True)
class ReportSync(Command):
    repository: int


@dataclass(frozen=True)
class ReportWatch(Command):
    watch: int


@dataclass(frozen=True)
class Untrack(Command):
    source: str
