"""Skills as a report lists them."""

from collections.abc import Sequence

from bot.analysis.skills import Vocabulary, skills_of
from bot.records import Commit
from bot.writing.prose import Prose, prose, strong

Skills = dict[str, tuple[str, ...]]
"""Each skill's commits by hash, newest first. The strongest skill leads."""


def list_skills(commits: Sequence[Commit], vocabulary: Vocabulary) -> Skills:
    found = skills_of(commits, vocabulary)
    return {skill.name: tuple(commit.sha for commit in reversed(skill.commits)) for skill in found}


def skills_line(skills: Skills, most: int) -> Prose:
    return prose(strong("Skills."), " ", ", ".join(list(skills)[:most])) if skills else ()
