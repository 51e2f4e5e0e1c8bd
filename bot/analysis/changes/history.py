"""A commit with all that changes are worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.analysis.messages import Subject, parse_subject, whole_subject
from bot.records import Classification, FileChange


class PullText(NamedTuple):
    """A pull request as GitHub has it."""

    number: int
    title: str
    body: str
    labels: Sequence[str]
    merged_at: int


@dataclass(eq=False, slots=True)
class HistoryCommit:
    """A stored commit as the source and the classifier gave it. Times are seconds since the epoch."""

    id: int
    sha: str
    signer: int
    authored_at: int
    landed_at: int
    subject: str
    body: str
    classification: Classification
    files: Sequence[FileChange]
    corrected: bool = False
    """Whether a user chose its kind, which then stands."""
    merged_by: str | None = None
    merge_message: str | None = None
    pull: PullText | None = None
    parsed: Subject = field(init=False)
    lines: int = field(init=False)
    pull_request: int | None = field(init=False)

    def __post_init__(self) -> None:
        self.parsed = parse_subject(whole_subject(self.subject, self.body))
        self.lines = sum([file.lines for file in self.files])
        merged = self.merge_message and parse_subject(self.merge_message.partition("\n")[0]).pull_request
        self.pull_request = self.pull.number if self.pull else merged or self.parsed.pull_request

    @property
    def paths(self) -> set[str]:
        return {file.path for file in self.files}
