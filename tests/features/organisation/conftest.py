"""A monorepo, a payroll repository, and the people who work in them."""

import pytest

from tests.fakes.history import BORIS, code
from tests.templates import built_once

SIOBHAN = "Siobhán O'Neill <siobhan@acme.test>"
WANG = "王 小明 <wang@acme.test>"


@pytest.fixture
@built_once
async def company(history, sync):
    """Both are private. All the work is in the second quarter of 2026."""
    mono, payroll = history("mono"), history("payroll")
    for message, path, author, day in (
        ("feat: add refunds (#1)", "services/payments/refunds.py", {}, "04-10"),
        ("feat: add typo tolerance (#2)", "services/search/typos.py", {"by": BORIS}, "05-11"),
        ("fix: round refunds to the cent (#3)", "services/payments/rounding.py", {"by": BORIS}, "06-12"),
        ("feat: add the ledger export (#4)", "services/payments-legacy/ledger.py", {"by": SIOBHAN}, "06-13"),
        ("feat: add pinyin ranking (#5)", "services/search/pinyin.py", {"by": WANG}, "06-14"),
    ):
        mono.commit(message, {path: code(30, f"v{day[:2]}{day[3:]}")}, at=f"2026-{day}T12:00Z", **author)
    payroll.commit("feat: add executive bonuses (#9)", at="2026-06-15T12:00Z")
    await sync(mono, "acme/mono")
    await sync(payroll, "acme/payroll")
    return mono


@pytest.fixture
def mira(slack):
    return slack.add_user("mira")


@pytest.fixture
def admin(slack):
    return slack.add_user("olga", admin=True)


@pytest.fixture
def ada(slack):
    return slack.add_user("ada", email="ada@acme.test")


@pytest.fixture
def channel(slack, mira, admin):
    return slack.add_channel("eng", [mira, admin])
