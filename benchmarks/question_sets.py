"""Reads a file of questions with their right answers, and says where an answer differs.

A blank line starts a new conversation. A line is `question | value | commits | people`; an empty field is not
checked, `-` means none, and `people` ending in `…` gives only the first. `question | declined` is not answered.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Case(NamedTuple):
    question: str
    value: str = ""
    commits: str = ""
    people: str = ""

    def faults(self, answer: Mapping[str, Any], labels: Sequence[str]) -> Iterator[str]:
        """`answer` is a line of `ask --json`, and `labels` name its commits as the file does."""
        if self.value == "declined":
            if answer["answered"] or answer["people"] or answer["shas"] or answer["value"] is not None:
                yield "was answered"
            return
        if not answer["answered"]:
            yield "was not answered"
        if self.value and self.value != str(answer["value"]).replace("None", "-"):
            yield f"value {answer['value']}"
        if self.commits and sorted(self.commits.split()) != (sorted(labels) or ["-"]):
            yield f"commits {' '.join(labels[:12])}"
        people = ", ".join(answer["people"]) or "-"
        if self.people and not (
            people.startswith(self.people[:-1]) if self.people[-1] == "…" else people == self.people
        ):
            yield f"people {people[:80]}"


def conversations_in(path: Path) -> list[list[Case]]:
    blocks = (block.splitlines() for block in path.read_text(encoding="utf-8").split("\n\n"))
    cases = (
        [Case(*map(str.strip, line.split("|"))) for line in lines if not line.startswith("# ")] for lines in blocks
    )
    return list(filter(None, cases))
