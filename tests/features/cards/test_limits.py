"""However hostile or huge a history is, every page of it fits in Slack and stays text."""

import json
import re
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.services.container import open_services
from bot.services.sync.importer import no_progress
from bot.writing.prose import Span, prose
from config.settings import Settings
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.types import Export, FindProfile, ShowProfile, Status, View
from handlers.markdown import to_markdown
from handlers.pages.elements import Bullets, Heading, Note, Page, Paragraph, Subheading, paged
from handlers.slack.blocks import fallback_text, fit_message
from tests.fakes.clock import FakeClock
from tests.fakes.history import BORIS, History
from tests.fakes.slack import Message, check_blocks, reading

NASTY = [
    *("<!channel>", "@here", "<@U1>", "<https://evil.test|docs>", "[docs](https://evil.test)", "<script>", "&amp;"),
    *("`", "``", "*", "\x1b[2J", "\x07", "\u202e", " ", ". ", ":", "(#1)", "Revert ", '"', "fix", "add "),
    *("😀" * 300, "数" * 900, "&" * 500, "w" * 1200, "`a` b " * 150),
]
TEXT = st.lists(st.sampled_from(NASTY) | st.characters(codec="utf-8", exclude_characters="\0"), max_size=5).map("".join)
COMMITS = st.fixed_dictionaries(
    {
        "message": st.builds(str.__add__, st.sampled_from(["", "feat: ", "fix: ", "[Doc] ", "perf(x): "]), TEXT),
        "at": st.sampled_from(["1970-01-01", "2026-03-01", "2026-03-02", "2026-04-01", "2400-01-01"]).map(
            lambda day: f"{day}T00:00Z"
        ),
    }
)


def in_slack(page):
    """The page as it is sent, once it is known to be acceptable."""
    blocks = fit_message(page)
    assert check_blocks(blocks) == []
    assert len(json.dumps(blocks)) <= 10_000
    assert list(reading.hazards([blocks, reading.as_mrkdwn(fallback_text(page))])) == []
    message = Message("C1", "1.0", "U1", fallback_text(page), blocks)
    assert not any("evil.test" in link for link in message.links)
    return message


async def every_page(context, person, view):
    pages = []
    while not pages or "Next" in pages[-1].buttons:
        pages.append(in_slack(await dispatch(ShowProfile(person, None, view, len(pages) + 1), context)))
    return pages


def cited(pages):
    return {link.rpartition("/")[2] for page in pages for link in page.links if "/commit/" in link}


@settings(max_examples=14)
@given(TEXT, st.lists(COMMITS, min_size=1, max_size=12))
async def test_a_hostile_history_fits_stays_text_and_loses_no_commit(name, commits):
    author = re.sub(r"[<>\n]", "", f"Ada {name}") + " <ada@acme.test>"
    with TemporaryDirectory() as folder:
        repository = History(f"{folder}/core")
        shas = repository.commits([commit | {"by": author} for commit in commits])
        async with open_services(Settings(data_dir=folder), FakeClock()) as services:
            await services.tracking.sync_source(OPERATOR, str(repository.path), no_progress, name="acme/core")
            context = Context(services, OPERATOR)
            for command in (
                ShowProfile(1),
                ShowProfile(1, Period.months(2026, 3)),
                FindProfile("ada"),
                FindProfile(name[:500]),
            ):
                in_slack(await dispatch(command, context))
            await every_page(context, 1, View.HISTORY)
            await every_page(context, 1, View.REVIEW)
            assert cited(await every_page(context, 1, View.WHY)) == {sha[:12] for sha in shas}
            markdown = to_markdown(await dispatch(Export(1), context))
    outside_code = re.sub(r"\\.|`[^`\n]*`", "", markdown)
    assert not re.search(r"<|\]\(https://evil|[\x1b\x07\u202e]", outside_code)


@pytest.mark.parametrize("years", [3, 30])
async def test_a_huge_history_fits_and_is_never_cut_short(history, sync, services, years):
    shas = []
    for index in range(6):
        repository = history(f"part{index}")
        shas += repository.commits(
            [
                {
                    "message": f"{('feat', 'fix')[n % 2]}: support `shape_{n}` in the exporter's second pass (#{n})"
                    + f"\n\nCo-authored-by: {BORIS}",
                    "at": f"{2025 - n % years}-{n % 12 + 1:02}-10T12:00Z",
                }
                for n in range(index * 45 + 1, index * 45 + 46)
            ]
        )
        await sync(repository, f"an-organisation-with-a-long-name/a-repository-with-a-long-name-{index}")
    context = Context(services, OPERATOR)
    for who in ("ada lindqvist", "boris okafor"):
        person, _ = await services.profiles.find(who, context.audience)
        cards = [
            in_slack(await dispatch(ShowProfile(person.id, period), context))
            for period in (None, Period.months(2025, 1, 12), Period.months(2025, 1))
        ]
        for view in (View.HISTORY, View.REVIEW, View.WHY):
            pages = await every_page(context, person.id, view)
            assert len({link for page in pages for link in page.links if "/pull/" in link}) == len(shas)
            assert view is not View.WHY or cited(pages) == {sha[:12] for sha in shas}
            assert [page.text for page in (*cards, *pages) if "cut short" in page.plain] == []


@pytest.mark.parametrize("zone", ["UTC", "America/Denver"])
async def test_broken_clocks_add_no_month_to_the_picker(history, sync, install, zone):
    repository = history()
    repository.commits([{"message": "Add a part", "at": f"{year}-01-01T00:00Z"} for year in (1970, 2026, 9000)])
    await sync(repository)
    context = Context(await install(timezone=zone), OPERATOR)
    [option] = (await dispatch(ShowProfile(1), context)).elements[-1].menu.options
    assert (await dispatch(option.command, context)).title.endswith(": 3 commits")


@given(st.lists(st.tuples(st.sampled_from([Subheading, Paragraph, Bullets]), st.integers(1, 900)), max_size=150))
def test_paging_keeps_every_item_in_order(shapes):
    texts = [prose(f"[{number}]" + "x" * size) for number, (_, size) in enumerate(shapes)]
    elements = [kind([text] if kind is Bullets else text) for (kind, _), text in zip(shapes, texts, strict=True)]
    pages = []
    while not pages or "Next" in pages[-1].buttons:
        pages.append(in_slack(Page("Title", [Heading("Title"), *paged(elements, len(pages) + 1, Status)])))
    seen = [int(number) for page in pages for number in re.findall(r"\[(\d+)\]", page.plain)]
    assert list(dict.fromkeys(seen)) == list(range(len(shapes)))


@given(TEXT.map(lambda text: text[:200]))  # no stored name is longer
def test_small_print_is_never_markup(text):
    note = Note(prose("By ", text, " and ", Span(text, "https://hub.test/a|b>c")))
    assert all("|" not in link for link in in_slack(Page(text, [Heading(text), note])).links)
