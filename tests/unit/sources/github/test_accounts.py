import pytest

from bot.sources.github.errors import NeedsToken
from bot.sources.github.records import Account
from tests.fakes.history import BORIS
from tests.unit.sources.github.builders import add_commits


async def test_a_login_in_any_case_gives_the_account(github, either):
    ada = github.user("ada")
    avatar = f"https://avatars.github.test/u/{ada.id}"
    assert await either.account("ADA") == Account(ada.id, ada.node_id, "ada", "Ada Lindqvist", avatar, "Acme")
    assert len(github.requests) == 1


async def test_organisations_and_bots_are_told_apart(github, client):
    github.add_user("renovate[bot]")
    organization, bot = await client.account("acme"), await client.account("renovate[bot]")
    assert (organization.organization, organization.bot, bot.organization, bot.bot) == (True, False, False, True)


@pytest.mark.parametrize("login", ["nobody", "ghost"])
async def test_nobody_has_no_account(client, login):
    assert await client.account(login) is None


@pytest.mark.parametrize("text", ["", "..", "ada/repos", "ada is:private", "ada?x=1", "{ada}", "Zoë"])
async def test_what_cannot_be_a_login_is_not_sent(github, client, text):
    assert await client.account(text) is None
    assert github.requests == []


async def test_an_id_outlasts_its_login(github, client):
    before = await client.account("ada")
    github.rename_user("ada", "lindqvist")
    github.add_user("ada")
    assert (await client.account_by_id(before.id)).login == "lindqvist"
    assert (await client.account("ada")).id != before.id


async def test_addresses_resolve_for_authors_and_co_authors(github, client, core):
    bot = github.add_user("renovate[bot]")
    bot_address = f"{bot.id}+renovate[bot]@users.noreply.github.com"
    shas = [
        core.commit("Pair\n\nCo-authored-by: Ada <Ada@Home.test>\nco-authored-by: Cy <cy@else.test>", by=BORIS),
        core.commit("Bump", by=f"renovate[bot] <{bot_address}>"),
    ]
    accounts = await client.accounts_behind(await client.repository("acme/core"), [*shas, "0" * 40])
    assert {address: account and account.login for address, account in accounts.items()} == {
        "boris@acme.test": "boris",
        "ada@home.test": "ada",
        "cy@else.test": None,
        bot_address: "renovate[bot]",
    }
    assert accounts["ada@home.test"] == await client.account("ada")
    assert accounts[bot_address].bot


async def test_samples_go_a_hundred_to_a_request(github, client, core):
    shas = add_commits(core, 101)
    repository = await client.repository("acme/core")
    github.requests.clear()
    assert list(await client.accounts_behind(repository, shas)) == ["ada@acme.test"]
    assert len(github.requests) == 2


async def test_a_long_list_of_co_authors_is_read_to_its_end(client, core):
    sha = core.commit("Sprint\n\n" + "\n".join(f"Co-authored-by: P <p{n}@else.test>" for n in range(25)))
    assert len(await client.accounts_behind(await client.repository("acme/core"), [sha])) == 26


async def test_a_failed_read_is_not_taken_for_an_unlinked_address(github, client, core):
    shas = [core.commit("One"), core.commit("Two", by=BORIS)]
    github.faults.hole(github.user("boris"), "login")
    assert list(await client.accounts_behind(await client.repository("acme/core"), shas)) == ["ada@acme.test"]


async def test_matching_addresses_needs_a_token(anonymous, core):
    with pytest.raises(NeedsToken, match="GITHUB_TOKEN"):
        await anonymous.accounts_behind(await anonymous.repository("acme/core"), [core.commit("One")])
