"""Learns whose account each address is."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import islice

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.erasure import hashes_of
from bot.analysis.identity.addresses import is_placeholder
from bot.clock import Clock
from bot.records import Alias, KnownAccount, Signature
from bot.services.github.gateway import Gateway
from bot.services.people import regroup
from bot.sources.github.records import Account, RemoteRepository
from bot.store import accounts as store
from bot.store.database import Database, in_chunks
from bot.store.erasing import erase_accounts, erase_again, load_erased

# People add addresses to their accounts and change their logins.
_BELIEVED_FOR = timedelta(days=7)
_SAVED_AT_ONCE = 500


class Accounts:
    def __init__(self, database: Database, gateway: Gateway, clock: Clock) -> None:
        self._database = database
        self._gateway = gateway
        self._clock = clock

    async def resolve(self, repository_id: int, remote: RemoteRepository, most: int | None = None) -> None:
        """Asks about the addresses in a repository, through one commit of each."""
        async with self._database.reading() as connection:
            unchecked = await store.unchecked_addresses(connection, repository_id, self._clock() - _BELIEVED_FOR)
        shas = dict.fromkeys(sha for address, sha in unchecked.items() if not is_placeholder(address))
        for chunk in in_chunks(list(islice(shas, most)), _SAVED_AT_ONCE):
            await self.learn(await self._gateway.client.accounts_behind(remote, chunk))

    async def learn(self, owners: Mapping[str, Account | None], also: Iterable[Account] = ()) -> None:
        # Someone has always claimed root@localhost, and did not write what others signed with it.
        owners = {address: owner for address, owner in owners.items() if not is_placeholder(address)}
        now = self._clock()
        async with self._database.revising() as connection:
            owners = await _without_erased(connection, owners)
            await remember(connection, [*filter(None, owners.values()), *also], now)
            await store.save_addresses(connection, {a: owner.id if owner else None for a, owner in owners.items()}, now)
            await regroup(connection)


async def remember(connection: AsyncConnection, accounts: Iterable[Account], now: datetime) -> dict[int, int]:
    """Returns each account's alias id, but for those of erased people, which are not stored."""
    erased = await load_erased(connection)
    kept = (each for each in accounts if not erased.owns(each.id))
    known = (
        KnownAccount(each.id, each.login, each.name, each.company, each.avatar_url, each.bot, now) for each in kept
    )
    return await store.save_accounts(connection, known)


async def _without_erased(
    connection: AsyncConnection, owners: Mapping[str, Account | None]
) -> dict[str, Account | None]:
    """An account is erased with any of its addresses, even if we had not heard of it at the time."""
    erased = await load_erased(connection)
    theirs = {address for address in owners if erased.signed(Signature("", address))}
    accounts = {owner.id for address, owner in owners.items() if owner and (address in theirs or erased.owns(owner.id))}
    await erase_accounts(connection, accounts)
    if news := [Alias(0, "", address) for address, owner in owners.items() if owner and owner.id in accounts]:
        await erase_again(connection, hashes_of(news, ()))
    return {a: owner for a, owner in owners.items() if a not in theirs and not (owner and owner.id in accounts)}
