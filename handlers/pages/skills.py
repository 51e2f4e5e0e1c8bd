"""The commits that show a skill."""

from collections.abc import Iterator

from bot.reports.profile import Profile
from bot.writing.prose import counted, prose
from handlers.pages.citing import Citations
from handlers.pages.elements import Subheading
from handlers.pages.paging import Listed


def skill_evidence(name: str, profile: Profile, citations: Citations) -> Iterator[Listed]:
    shas = profile.skills[name]
    for repository in dict.fromkeys(citations[sha].repository for sha in shas):
        there = [sha for sha in shas if citations[sha].repository == repository]
        yield Subheading(prose(f"{name} · {counted(len(there), 'commit')} in {repository}"))
        yield citations.bullets(there)
