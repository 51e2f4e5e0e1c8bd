"""The places that history can come from, and those that it cannot."""

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.errors import CommitcardError
from bot.services.sync.importer import no_progress
from bot.sources.location import locate, locate_on_github
from tests.fakes.history import BORIS, code, git

HUB = "https://hub.test"


@pytest.mark.parametrize(
    ("typed", "name", "source"),
    [
        ("acme/core", "acme/core", f"{HUB}/acme/core.git"),
        ("acme/core.js.git", "acme/core.js", f"{HUB}/acme/core.js.git"),
        ("hub.test/acme/core", "acme/core", f"{HUB}/acme/core.git"),
        (f"{HUB}/acme/core/tree/main?tab=readme", "acme/core", f"{HUB}/acme/core.git"),
        ("git@hub.test:acme/core.git", "acme/core", "git@hub.test:acme/core.git"),
        ("https://lab.test/group/team/app.git", "team/app", "https://lab.test/group/team/app.git"),
    ],
)
async def test_a_source_is_named_as_people_would(typed, name, source):
    location = await locate(typed, HUB)
    assert (location.name, location.source) == (name, source)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("--upload-pack=true", "starts with a dash"),
        ("-acme/core", "starts with a dash"),
        ("ext::true", "not an address that I fetch from"),
        ("fd::7", "not an address that I fetch from"),
        ("ftp://lab.test/acme/core", "not an address that I fetch from"),
        ("ssh://-oOption=x/acme/core", "not an address that I fetch from"),
        (f"{HUB}/acme/../core", "names no repository"),
        ("./absent", "no folder at ./absent"),
        ("", "neither a folder nor a repository"),
    ],
)
async def test_what_is_no_source_is_refused_with_the_reason(typed, reason):
    with pytest.raises(CommitcardError, match=reason):
        await locate(typed, HUB)


@pytest.mark.parametrize(
    "userinfo",
    ["https://ada:hunter2", "https://hunter2", "ssh://ada:hunter2", "HTTPS://hunter2", "https://ada:a/hunter2"],
)
async def test_a_password_in_a_url_is_refused_and_not_repeated(userinfo):
    with pytest.raises(CommitcardError, match="password") as refusal:
        await locate(f"{userinfo}@lab.test/acme/core.git", HUB)
    assert "hunter2" not in str(refusal.value)


async def test_a_password_in_a_clones_origin_is_not_kept(history):
    repository = history()
    git(repository.path, "config", "remote.origin.url", "https://ada:hunter2@lab.test/team/app.git")
    location = await locate(str(repository.path), HUB)
    assert (location.name, location.web_url) == ("team/app", "https://lab.test/team/app")


@pytest.mark.parametrize(
    "typed", ["/srv/git/core", "../core", "file:///srv/git/core", "https://lab.test/a/b", f"{HUB}.lab.test/a/b"]
)
def test_slack_may_name_only_the_configured_host(typed):
    with pytest.raises(CommitcardError):
        locate_on_github(typed, HUB)


async def test_offline_means_that_github_is_left_alone(history, install, tmp_path):
    history("acme/core.git").commit("Begin")
    services = await install(github_url=(tmp_path / "repositories").as_uri())
    with pytest.raises(CommitcardError, match="COMMITCARD_OFFLINE"):
        await services.tracking.sync_source(OPERATOR, "acme/core", no_progress)


@pytest.mark.parametrize("branch", ["main", "stable"])
async def test_a_checkout_on_a_feature_branch_counts_the_default_one(history, clone, sync_from, branch):
    repository = history(branch=branch)
    base = repository.commit("Begin")
    repository.commit("Try an idea", on="idea", after=base)
    checkout = clone(repository)
    git(checkout, "checkout", "--quiet", "idea")
    synced = (await sync_from(checkout)).repository
    assert (synced.branch, synced.head) == (branch, base)


async def test_a_checkout_that_has_fetched_but_not_pulled_counts_what_it_fetched(history, clone, sync_from):
    repository = history()
    repository.commit("Begin")
    checkout = clone(repository)
    latest = repository.commit("Add search")
    git(checkout, "fetch", "--quiet")
    assert (await sync_from(checkout)).repository.head == latest


@pytest.mark.parametrize(
    ("options", "as_url", "reason"),
    [
        (["--depth=1"], False, "shallow clone.*--unshallow"),
        (["--depth=1"], True, "shallow clone.*--unshallow"),
        (["--bare", "--filter=blob:none"], False, "partial clone.*without --filter"),
    ],
    ids=["shallow", "shallow remote", "blobless"],
)
async def test_an_incomplete_clone_is_refused_and_not_tracked(
    history, clone, sync_from, services, options, as_url, reason
):
    repository = history()
    repository.commits([{"message": "Begin"}, {"message": "Go on"}])
    checkout = clone(repository, *options)
    with pytest.raises(CommitcardError, match=reason):
        await sync_from(checkout.as_uri() if as_url else checkout)
    assert await services.tracking.repositories(MEMBERS) == []


async def test_a_clone_without_its_largest_files_counts_the_rest(history, clone, sync_from, profile):
    repository = history()
    repository.commits([{"message": "Add a part"}] * 60)
    repository.commit("Add the corpus", {"corpus.py": code(2000), "load.py": code(3)}, by=BORIS)
    synced = await sync_from(clone(repository, "--bare", "--filter=blob:limit=10k"))
    assert (synced.added, synced.missing_files) == (61, 1)
    assert (await profile("Boris Okafor")).tally.lines == 3


async def test_a_bare_repository_with_no_configuration_is_followed_at_its_head(history, sync_from):
    repository = history()
    first = repository.commit("Begin")
    repository.commit("Go on", on="3.0", after=first)
    (repository.path / "HEAD").write_text("ref: refs/heads/3.0\n")
    (repository.path / "config").unlink()
    assert (await sync_from(repository.path)).added == 2


async def test_a_folder_inside_a_clone_does_not_pass_for_it(history, clone, sync_from):
    repository = history()
    repository.commit("Begin")
    with pytest.raises(CommitcardError, match="top folder"):
        await sync_from(clone(repository) / "src")


async def test_no_git_configuration_changes_a_figure(tracked, exported, monkeypatch, tmp_path, history):
    repository = tracked.history
    first = repository.commit("Begin", {"a.py": code(30)}, by=BORIS, at="2026-01-01T09:00Z")
    moved = repository.commit("Déplace a", {"a.py": None, "é.py": code(31)})
    git(repository.path, "replace", moved, repository.commit("Something else", on="other", by=BORIS))
    (tmp_path / "attributes").write_text("*.py binary linguist-generated\n")
    (tmp_path / "mailmap").write_text("Nobody <no@acme.test> <ada@acme.test>\n")
    meddling = f"""
        [diff]\nrenames = false\nrenameLimit = 1
        [core]\nattributesFile = {tmp_path}/attributes\nbigFileThreshold = 1
        [i18n]\nlogOutputEncoding = UTF-16
        [mailmap]\nfile = {tmp_path}/mailmap
        [color]\nui = always
    """
    (tmp_path / ".gitconfig").write_text(meddling)
    with (repository.path / "config").open("a") as config:
        config.write(meddling)
    (repository.path / "info").mkdir(exist_ok=True)
    (repository.path / "info/attributes").write_text("* -diff\n")
    variables = {
        "HOME": tmp_path,
        "GIT_DIR": history("elsewhere").path,
        "GIT_OBJECT_DIRECTORY": tmp_path / "absent",
        "GIT_NAMESPACE": "other",
        "GIT_CONFIG_PARAMETERS": "'core.bigFileThreshold=1'",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    await tracked.sync()
    assert [(row.sha, row.person, row.subject, row.lines) for row in await exported()] == [
        (first, "Boris Okafor", "Begin", 30),
        (moved, "Ada Lindqvist", "Déplace a", 1),
    ]
