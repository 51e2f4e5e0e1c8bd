import pytest

from bot.sources.github.errors import Forbidden, NeedsToken, NotFound, Unavailable
from tests.unit.sources.github.builders import hour, names, page_sizes


def add_many(github, history, count):
    history.commit("Start")
    return [github.add_repository(f"acme/r{n}", history.path).node_id for n in range(count)]


async def test_a_repository_is_described(github, client, core):
    head = core.commit("Start")
    fork = github.add_repository("ada/core", core.path, private=True, fork_of="acme/core", size_kb=77)
    github.archive_repository("ada/core")
    found = await client.repository("ADA/Core")
    assert (found.id, found.node_id, found.name, found.size_kb) == (fork.id, fork.node_id, "ada/core", 77)
    assert (found.private, found.archived, found.fork, found.empty) == (True, True, True, False)
    assert (found.default_branch, found.head) == ("main", head)
    assert (found.parent_id, found.parent_name) == (fork.parent.id, "acme/core")


async def test_without_a_token_the_head_is_unknown(github, anonymous, core):
    core.commit("Start")
    github.add_repository("ada/core", core.path, fork_of="acme/core")
    found = await anonymous.repository("ada/core")
    assert (found.default_branch, found.parent_name, found.head, found.empty) == ("main", "acme/core", None, None)


async def test_an_empty_repository_has_no_branch(client, core):
    found = await client.repository("acme/core")
    assert (found.empty, found.default_branch, found.head) == (True, None, None)


async def test_a_rename_is_followed_until_the_name_is_reused(github, either, core):
    original = await either.repository("acme/core")
    github.rename_repository("acme/core", "acme/engine")
    assert (await either.repository("acme/core")).name == "acme/engine"
    github.add_repository("acme/core", core.path)
    assert (await either.repository("acme/core")).id != original.id
    assert (await either.public_repository(original.id)).name == "acme/engine"


@pytest.mark.parametrize("name", ["acme/missing", "acme", "acme/..", "acme/core/pulls"])
async def test_a_missing_repository_is_named_in_the_error(either, core, name):
    with pytest.raises(NotFound, match=f"cannot find {name}:"):
        await either.repository(name)


async def test_a_missing_owner_is_not_an_empty_one(either):
    with pytest.raises(NotFound, match="nobody"):
        await either.repositories_of("nobody")


async def test_private_repositories_are_listed_only_for_a_token(github, client, anonymous, core):
    github.add_repository("acme/secret", core.path, private=True)
    assert names((await client.repositories_of("acme")).items) == ["acme/core", "acme/secret"]
    assert names((await anonymous.repositories_of("acme")).items) == ["acme/core"]


async def test_a_listing_is_paged_to_its_end(github, either, core):
    add_many(github, core, 200)
    listing = await either.repositories_of("acme")
    assert (len(set(listing.items)), listing.complete, len(github.requests)) == (201, True, 3)


async def test_refreshing_a_hundred_unchanged_repositories_takes_two_requests(github, client, core):
    add_many(github, core, 99)
    listed = (await client.repositories_of("acme")).items
    heads = await client.heads(repository.node_id for repository in listed)
    assert (len(listed), tuple(heads.values())) == (100, listed)
    assert len(github.requests) == 2


async def test_heads_show_what_changed(github, client, core):
    _, renamed, deleted = node_ids = add_many(github, core, 3)
    pull = github.add_pull_request("acme/r0", "Fix", author="ada", merged_at=hour(1))
    github.add_pull_request("acme/r0", "Draft", author="ada", state="OPEN", updated_at=hour(9))
    github.add_review(pull, "boris", at=hour(5))
    github.rename_repository("acme/r1", "other/moved")
    github.delete_repository("acme/r2")
    head = core.commit("More")
    heads = await client.heads(node_ids)
    assert (heads[node_ids[0]].head, heads[node_ids[0]].pull_requests_updated_at) == (head, hour(9))
    assert (heads[renamed].name, heads[renamed].pull_requests_updated_at) == ("other/moved", None)
    assert heads[deleted] is None
    assert len(github.requests) == 1


@pytest.mark.parametrize("field", ["nameWithOwner", "defaultBranchRef"])
@pytest.mark.parametrize("error_type", ["SERVICE_UNAVAILABLE", "FORBIDDEN", "NOT_FOUND"])
async def test_a_failed_read_is_neither_deleted_nor_empty(github, client, core, field, error_type):
    healthy, broken = add_many(github, core, 2)
    github.faults.hole(github.repository("acme/r1"), field, error_type=error_type)
    assert list(await client.heads([healthy, broken])) == [healthy]
    listing = await client.repositories_of("acme")
    assert (names(listing.items), listing.complete) == (["acme/core", "acme/r0"], False)
    with pytest.raises(Forbidden if error_type == "FORBIDDEN" else Unavailable):
        await client.repository("acme/r1")


async def test_a_passing_hole_is_asked_about_again(github, client, core):
    node_ids = add_many(github, core, 3)
    github.faults.hole(github.repository("acme/r1"), "isEmpty", times=1)
    assert set(await client.heads(node_ids)) == set(node_ids)
    assert github.requests[-1].arguments == {"id_0": node_ids[1]}


@pytest.mark.parametrize("status", [502, 504, 200])
async def test_overload_halves_pages_and_batches(github, client, core, status):
    node_ids = add_many(github, core, 40)
    github.faults.overload_above, github.faults.overload_status = 30, status
    listing = await client.repositories_of("acme")
    assert (len(listing.items), listing.complete) == (41, True)
    assert page_sizes(github, "Repositories") == [100, 50, 25, 25]
    github.requests.clear()
    assert list(await client.heads(node_ids)) == node_ids
    assert [len(call.arguments) for call in github.requests] == [40, 20, 20]


async def test_heads_need_a_token(github, anonymous):
    with pytest.raises(NeedsToken):
        await anonymous.heads(["anything"])
    assert github.requests == []
