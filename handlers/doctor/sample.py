"""A card for Slack to pass judgement on. It comes from a made-up history, so that a check sends nobody's record."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bot.access import OPERATOR
from bot.services.assembly import open_services
from bot.services.sync.progress import unwatched
from bot.sources.git.process import Git, isolated_environment
from config.settings import Settings
from handlers.commands.cards import Show
from handlers.pages.elements import Page
from handlers.replies import cards
from handlers.replies.context import Context

_NAME = "Sample Person"
_SUBJECTS = ("feat: add search (#1)", "fix: stop paging at the end (#2)", "docs: explain search (#3)")
_NEW_YEAR, _MONTH = 1_735_732_800, 31 * 24 * 60 * 60


async def sample_card(settings: Settings) -> Page:
    with TemporaryDirectory(prefix="commitcard-") as folder:
        git = Git(Path(folder), isolated_environment())
        await git.run("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
        await git.run("fast-import", "--quiet", stdin="".join(map(_commit, range(len(_SUBJECTS)))).encode())
        apart = {"data_dir": Path(folder, "data"), "database_url": None, "redis_url": None, "model": None}
        async with open_services(settings.model_copy(update=apart | {"offline": True})) as services:
            await services.tracking.sync_source(OPERATOR, folder, unwatched, name="example/sample")
            person, _ = await services.profiles.find(_NAME, OPERATOR.audience)
            return await cards.show(Show(person.id), Context(services, OPERATOR))


def _commit(number: int) -> str:
    return (
        f"commit refs/heads/main\ncommitter {_NAME} <sample@example.com> {_NEW_YEAR + number * _MONTH} +0000\n"
        f"data <<END\n{_SUBJECTS[number]}\nEND\nM 100644 inline search.py\ndata <<END\nversion = {number}\nEND\n"
    )
