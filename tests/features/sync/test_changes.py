"""Commits become changes: titles, follow-ups, reverts, copies, marks, creations, and the work of agents."""

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.records import CommitRole, ExclusionReason, Kind
from bot.services.sync.changes import derive
from bot.store.commits import load_commits
from bot.writing.prose import plain, reference
from tests.fakes.history import ADA, BORIS, code, git

COPILOT = "Copilot <198982749+Copilot@users.noreply.github.com>"
MARCH = Period.months(2026, 3)


@pytest.fixture
def stored(services):
    """Loads every commit, by hash."""

    async def stored():
        async with services._database.reading() as connection:
            return {commit.sha: commit for commit in await load_commits(connection, MEMBERS)}

    return stored


def merge_branch(repository, message, steps):
    """Merges a branch of (subject, files) steps, and returns their hashes."""
    base = repository.commit("Start", by=BORIS, at="2026-02-01T12:00Z")
    shas = [repository.commit(*step, on="topic", after=None if at else base) for at, step in enumerate(steps)]
    repository.commit(message, {}, by=BORIS, merge=shas[-1])
    return shas


EXPORTER = [
    ("Write the exporter", {"src/export.py": code(40)}),
    ("Fix the wrong column", {"src/export.py": code(41)}),
    ("address review comments", {"src/export.py": code(42)}),
    ("Fix the crash on an empty cart\n\nFixes #3", {"src/cart.py": code(3)}),
]


@pytest.mark.parametrize(
    ("message", "title", "label", "number"),
    [
        ("Merge pull request #7 from ada/csv\n\nSHOP-12 feat(export): add CSV", "add CSV", "export", 7),
        ("Merge pull request 'Add CSV' (#7) from csv into main", "Add CSV", None, 7),
        ("Merged in csv (pull request #7)\n\nAdd CSV", "Add CSV", None, 7),
        ("Merge branch 'csv' into 'main'\n\nAdd CSV\n\nSee merge request acme/core!7", "Add CSV", None, None),
        ("Merge branch 'csv'", "Write the exporter", None, None),
        ("Merge pull request #7 from ada/csv\n\nLGTM, thanks", "Write the exporter", None, 7),
        ("Merge pull request #7 from ada/csv\n\nThe rest can wait. I'll merge this.", "Write the exporter", None, 7),
    ],
    ids=["github", "gitea", "bitbucket", "gitlab", "git", "thanks", "remark"],
)
async def test_a_merged_branch_is_one_change(history, sync, stored, message, title, label, number):
    repository = history()
    shas = merge_branch(repository, message, EXPORTER)
    await sync(repository)
    commits = await stored()
    [change] = {commits[sha].change for sha in shas}
    assert (change.sha, change.title, change.label, change.pull_request) == (shas[0], title, label, number)
    assert [commits[sha].role for sha in shas] == ["main", "follow-up", "follow-up", "part"]
    assert [sha for sha in shas if commits[sha].kind is Kind.BUG] == [shas[3]]


async def test_a_corrected_kind_outlasts_its_place_in_a_change(history, sync, stored, services):
    repository = history()
    shas = merge_branch(repository, "Merge branch 'csv'", EXPORTER)
    await sync(repository)
    await services.privacy.set_kind(OPERATOR, shas[1], Kind.BUG)
    repository.commit("Add sorting")
    await sync(repository)
    assert (await stored())[shas[1]].kind is Kind.BUG


@pytest.mark.parametrize("forget", ["hide", "erase"])
async def test_a_change_is_not_titled_in_the_words_of_someone_who_has_left(history, sync, stored, services, forget):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    repository.commit("Add whisper mode", {"src/mode.py": code(50)}, on="topic", after=base)
    part = repository.commit("Add a setting", by=BORIS, on="topic")
    repository.commit("Merge branch 'topic'", {}, by=BORIS, merge=part)
    await sync(repository)
    assert (await stored())[part].change.title == "Add whisper mode"
    await getattr(services.privacy, forget)(OPERATOR, "Ada Lindqvist")
    assert "whisper" not in repr(await stored())


async def test_reverted_work_is_marked_until_it_lands_again(history, sync, stored, services, profile):
    repository, work = history(), {"src/zeppelin.py": code(30)}
    first = repository.commit("feat: add zeppelins (#8)", work)
    repository.commit(
        f'Revert "feat: add zeppelins (#8)"\n\nThis reverts commit {first}.', dict.fromkeys(work), by=BORIS
    )
    await sync(repository)
    digest = await services.digests.compose(Scope(), MARCH, MEMBERS)
    assert [section.label for section in digest.sections] == ["Landed"]
    assert "zeppelins" in digest.highlights[0].title and digest.highlights[0].kind is Kind.REVERT
    assert (await profile("Ada Lindqvist")).highlights[0].marks == ("later reverted",)

    again = repository.commit("feat: add zeppelins (reland) (#9)", work, at="2026-03-12T12:00Z")
    await sync(repository)
    commits = await stored()
    assert (commits[first].reverted, commits[again].role, commits[again].change.sha) == (False, "reland", first)
    assert (await profile("Ada Lindqvist")).tally.features == 1


async def test_taking_back_a_little_of_a_commit_does_not_revert_it(history, sync, stored):
    repository = history()
    first = repository.commit("feat: add zeppelins", {"src/zeppelin.py": code(100)})
    repository.commit(f"Revert the default speed\n\nThis reverts commit {first}.", {"src/zeppelin.py": code(98)})
    await sync(repository)
    assert not (await stored())[first].reverted


async def test_a_cherry_picked_copy_counts_once(history, sync, stored, profile):
    repository, work = history(), {"src/socket.py": code(10)}
    base = repository.commit("Start", by=BORIS)
    fix = repository.commit("fix: close the socket", work)
    copy = repository.commit(f"fix: close the socket\n\n(cherry picked from commit {fix})", work, on="1.x", after=base)
    repository.commit("Merge branch '1.x'", {}, by=BORIS, merge=copy)
    await sync(repository)
    ada = await profile("Ada Lindqvist")
    assert (ada.tally.commits, ada.tally.bugs, ada.tally.lines) == (2, 1, 10)
    assert ada.left_out == {ExclusionReason.REPEATED: (1, 10)}
    assert (await stored())[copy].role is CommitRole.REPEAT


async def test_marks_are_only_the_authors_own(history, sync, stored):
    wanted = {
        "feat(api)!: drop the old endpoint": (False, True),
        "Rename the option\n\nBREAKING CHANGE: it is now called limit": (False, True),
        "Rename a variable\n\nBREAKING CHANGE: none": (False, False),
        "Escape the header\n\nFixes CVE-2026-12345": (True, False),
        "[security] Check the length": (True, False),
        "Merge commit from fork\n\nCheck the redirect's host": (True, False),
        "Check the origin (important security fix)": (True, False),
        "Fix a path traversal vulnerability": (True, False),
        "Add a page on security, and stop breaking long lines": (False, False),
    }
    repository = history()
    shas = dict(zip(wanted, repository.commits([{"message": message} for message in wanted]), strict=True))
    await sync(repository)
    commits = await stored()
    changes = {message: commits[sha].change for message, sha in shas.items()}
    assert {message: (change.security, change.breaking) for message, change in changes.items()} == wanted
    assert changes["Merge commit from fork\n\nCheck the redirect's host"].title == "Check the redirect's host"


async def test_only_a_folder_that_was_written_and_grew_is_a_creation(history, sync, stored):
    repository = history()
    steps = [
        ("Start", {"app/main.py": code(300, "main")}),
        ("Add billing", {"app/billing/core.py": code(300, "bill")}),
        ("Try an idea", {"app/idea/core.py": code(300, "idea")}),
        ("Add a library", {"vendor/zlib/core.c": code(300, "zlib")}),
        ("Use a parser", {"app/packages/yaml/core.py": code(300, "yaml")}),
        ("Add ids", {"internal/ids/core.py": code(300, "ids"), "internal/ids/LICENSE": "MIT"}),
        ("Add a starter", {"starter/src/main/java/acme/Core.java": code(300, "start")}),
        ("refactor: use workspaces", {"web/core.py": code(300, "bill")}),
        ("Storage refactor", {"app/storage/core.py": code(300, "store")}),
        ("Add colours", {"app/colour.py": code(30, "hue")}),
        ("Add themes", {"app/colour/theme.py": code(300, "theme")}),
        ("修改包结构", {"app/moved/core.py": code(300, "moved")}),
        ("Add a draft", {"app/draft/core.py": code(300, "draft")}),
        ("Extend the draft", {"app/draft/more.py": code(50, "more")}),
        ("Drop the draft", {"app/draft/core.py": None, "app/draft/more.py": None}),
        ("Tidy up", {"app/main.py": None, "server/main.py": code(300, "main")}),
    ]
    grown = ["app/billing", "vendor/zlib", "app/packages/yaml", "server", "internal/ids", "starter", "web"]
    grown += ["app/storage", "app/colour", "app/moved"]
    steps += [
        ("Add more", {f"{folder}/part{n}.py": code(150, f"{folder[-3:]}{n}") for folder in grown}) for n in range(2)
    ]
    repository.commits([{"message": message, "files": files} for message, files in steps])
    await sync(repository)
    created = {commit.subject: commit.change.created for commit in (await stored()).values() if commit.change.created}
    assert created == {"Start": ("",), "Add billing": ("app/billing",), "Add a starter": ("starter",)}


@pytest.fixture
async def with_agents(history, sync):
    repository = history()
    repository.commit(
        f"feat: add paging\n\nCo-authored-by: {COPILOT}\nCo-authored-by: {BORIS}\nCo-authored-by: {ADA}", by=COPILOT
    )
    repository.commit("feat: add sorting", by=COPILOT)
    repository.commit("fix: close the socket", by="Widget Team <no-reply@acme.test>")
    repository.commit(
        f"Bump pad to 2.0\n\nCo-authored-by: {ADA}", by="dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>"
    )
    await sync(repository)
    return repository


async def test_an_agents_work_is_its_first_human_co_authors_or_else_nobodys(with_agents, services, profile):
    boris = await profile("Boris Okafor")
    assert (boris.tally.features, boris.co_authored) == (1, ())
    assert "written by a coding agent" in boris.commits[0].remarks
    digest = await services.digests.compose(Scope(), MARCH, MEMBERS)
    assert plain(digest.headline) == "Coding agents, unnamed authors and one person landed three commits in acme/core."
    assert (digest.thanked, digest.totals.contributors) == (["Ada Lindqvist", "Boris Okafor"], 1)
    assert [credit.name for credit in digest.newcomers] == ["Boris Okafor"]


async def test_erasing_a_person_takes_their_agents_work_for_good(with_agents, services, sync, exported, history):
    await services.privacy.erase(OPERATOR, "Boris Okafor")
    await services.tracking.untrack(OPERATOR, "acme/core")
    await sync(with_agents)
    assert sorted(row.subject for row in await exported()) == [
        "Bump pad to 2.0",
        "feat: add sorting",
        "fix: close the socket",
    ]


def test_a_month_of_agents_alone_has_a_digest_that_thanks_nobody(history, run):
    repository = history()
    repository.commit("feat: add sorting", by=COPILOT)
    run("sync", repository.path, "--as", "acme/core")
    digest = run("digest", "--period", "2026-03", "--thread").stdout
    assert "Coding agents landed one commit" in digest
    assert "Thank" not in digest
    assert "Coding agents landed 1 commit" in run("ask", "what happened in acme/core in march 2026?").stdout


async def test_a_correction_made_while_changes_are_worked_out_is_kept(history, sync, stored, services, monkeypatch):
    repository = history()
    work = repository.commit("feat: add paging")
    await sync(repository)
    repository.commit(f"Revert paging\n\nThis reverts commit {work}.", {})

    async def derive_then_correct(*arguments):
        derived = await derive(*arguments)
        await services.privacy.set_kind(OPERATOR, work, Kind.DOCS)
        return derived

    monkeypatch.setattr("bot.services.sync.commits.derive", derive_then_correct)
    await sync(repository)
    commit = (await stored())[work]
    assert (commit.kind, commit.change.kind, commit.reverted) == (Kind.DOCS, Kind.DOCS, True)


@pytest.mark.parametrize(
    ("subject", "role"),
    [
        ("Apply suggestions from code review", "follow-up"),
        ("Changes based on Boris's feedback", "follow-up"),
        ("fix lint errors", "follow-up"),
        ("Fix the feedback form losing its text", "part"),
        ("Fix search suggestions for empty queries", "part"),
        ("Fix the dialog opening again after it is closed", "part"),
    ],
)
async def test_a_follow_up_is_known_by_its_phrase_and_not_by_one_word(history, sync, stored, subject, role):
    repository = history()
    shas = merge_branch(repository, "Merge branch 'csv'", [EXPORTER[0], (subject, {"src/other.py": code(3)})])
    await sync(repository)
    assert (await stored())[shas[1]].role == role


async def test_a_copy_that_landed_first_keeps_its_month_when_the_original_is_merged(history, sync, stored):
    repository, work = history(), {"src/socket.py": code(10)}
    base = repository.commit("Start", by=BORIS, at="2026-01-05T12:00Z")
    fix = repository.commit("fix: close the socket", work, on="topic", after=base, at="2026-01-20T12:00Z")
    copy = repository.commit(
        f"fix: close the socket\n\n(cherry picked from commit {fix})", work, at="2026-02-03T12:00Z"
    )
    repository.commit("Merge branch 'topic'", {}, by=BORIS, merge=fix)
    await sync(repository)
    commits = await stored()
    assert (commits[copy].kind, commits[fix].role) == (Kind.BUG, CommitRole.REPEAT)


async def test_a_commit_that_is_both_a_copy_and_the_original_of_its_reland_is_one_change(history, sync, stored):
    repository, work = history(), {"src/socket.py": code(10)}
    base = repository.commit("Start", by=BORIS)
    for number in range(4):
        repository.commit(f"Write page {number}", by=BORIS, on="topic", after=None if number else base)
    fix = repository.commit("fix: close the socket", work, on="topic")
    copy = repository.commit(f"fix: close the socket\n\n(cherry picked from commit {fix})", work)
    repository.commit(f"Revert the fix\n\nThis reverts commit {copy}.", dict.fromkeys(work))
    repository.commit("Merge branch 'topic'", {}, by=BORIS, merge=fix)
    await sync(repository)
    commits = await stored()
    assert commits[fix].change == commits[copy].change
    assert not commits[fix].change.reverted


async def test_nobody_inherits_what_an_erased_person_created(history, sync, stored, services):
    repository = history()
    repository.commit("Start", {"app/main.py": code(300, "main")}, by=BORIS)
    repository.commit("Add billing", {"app/billing/core.py": code(300, "bill")})
    for number in range(4):
        repository.commit("Add a tariff", {"app/billing/core.py": code(300, f"tariff{number}")}, by=BORIS)
    await sync(repository)
    await services.privacy.erase(OPERATOR, "Ada Lindqvist")
    assert {path for commit in (await stored()).values() for path in commit.change.created} == {""}


async def test_an_erased_authors_pull_request_title_stays_gone(history, sync, stored, services):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    repository.commit("Add a mode", {"src/mode.py": code(50)}, on="topic", after=base)
    part = repository.commit("Add a setting", by=BORIS, on="topic")
    repository.commit("Merge pull request #7 from ada/topic\n\nAdd whisper mode", {}, by=BORIS, merge=part)
    await sync(repository)
    await services.privacy.erase(OPERATOR, "Ada Lindqvist")
    assert (await stored())[part].change.title == "Add a setting"
    repository.commit("Add sorting", by=BORIS)
    await sync(repository)
    assert (await stored())[part].change.title == "Add a setting"
    await services.tracking.untrack(OPERATOR, "acme/core")
    await sync(repository)
    assert (await stored())[part].change.title == "Add a setting"


async def test_credit_follows_the_trailers_and_not_an_address_in_the_text(history, sync, profile):
    repository, address = history(), ADA.partition("<")[2].rstrip(">")
    trailers = f"Co-authored-by: {BORIS}\nCo-authored-by: {ADA}"
    repository.commit(f"feat: add paging\n\nAs {address} asked.\n\n{trailers}", by=COPILOT)
    await sync(repository)
    assert (await profile("Boris Okafor")).tally.features == 1


async def test_an_agents_work_goes_with_someone_who_is_erased_during_the_sync(
    history, sync, exported, services, monkeypatch
):
    repository = history()
    repository.commit("Start", by=BORIS)
    await sync(repository)
    repository.commit(f"feat: add paging\n\nCo-authored-by: {BORIS}", by=COPILOT)

    async def erase_then_derive(*arguments):
        await services.privacy.erase(OPERATOR, "Boris Okafor")
        return await derive(*arguments)

    monkeypatch.setattr("bot.services.sync.commits.derive", erase_then_derive)
    await sync(repository)
    assert await exported() == []


async def test_a_roll_up_of_several_peoples_work_is_not_one_change(history, sync, stored):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    subjects = {"Decode UTF-8 names": ADA, "Add CSV export": BORIS, "Close the pool": "Chen Wei <chen@acme.test>"}
    shas = [
        repository.commit(subject, by=who, on="fixes", after=None if at else base)
        for at, (subject, who) in enumerate(subjects.items())
    ]
    repository.commit("Merge pull request #7 from acme/fixes\n\nBugfix", {}, by=BORIS, merge=shas[-1])
    await sync(repository)
    commits = await stored()
    assert [commits[sha].change.title for sha in shas] == list(subjects)


@pytest.mark.parametrize(
    "merge",
    [
        "bump version, merge pull request #7 from acme/devel",
        "Bump version; merge branch 'spring'",
        "Merge pull request #7 from acme/spring\n\nRelease v1.4.0",
        "Cherry-pick commits from v1.4.0",
    ],
)
async def test_the_merge_of_a_release_does_not_hide_its_work(history, sync, stored, merge):
    repository = history()
    base = repository.commit("Start")
    subjects = ["Decode UTF-8 names", "Add CSV export", "Close the pool"]
    shas = [repository.commit(each, on="work", after=None if at else base) for at, each in enumerate(subjects)]
    repository.commit(merge, {}, merge=shas[-1])
    await sync(repository)
    commits = await stored()
    assert [commits[sha].change.title for sha in shas] == subjects


async def test_a_maintainers_larger_rework_does_not_take_over_a_contribution(history, sync, stored):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    own = repository.commit("Allow a delay", {"bar.py": code(10, "delay")}, by=ADA, on="delay", after=base)
    rework = repository.commit("Support any clock", {"clock.py": code(90, "clock")}, by=BORIS, on="delay")
    repository.commit("Merge pull request #7 from ada/delay\n\nAllow a delay", {}, by=BORIS, merge=rework)
    await sync(repository)
    assert (await stored())[rework].change.sha == own


@pytest.mark.parametrize("merge", ["Merge branch 'spring'", "Merge pull request #9 from acme/spring\n\nThe new router"])
async def test_squashed_pull_requests_stay_apart_in_the_branch_that_gathered_them(history, sync, stored, merge):
    repository = history()
    base = repository.commit("Start")
    wanted = [("Decode UTF-8 names", 1), ("Add CSV export", 2), ("Close the pool", 3)]
    shas = [repository.commit(f"{title} (#{n})", on="spring", after=base if n == 1 else None) for title, n in wanted]
    repository.commit(f"{merge}\n\nNames were garbled because they were read as Latin-1.", {}, merge=shas[-1])
    await sync(repository)
    commits = await stored()
    assert [(commits[sha].change.title, commits[sha].change.pull_request) for sha in shas] == wanted
    assert [commits[sha].pull_body for sha in shas] == [""] * 3


async def test_a_revert_of_a_rebased_commit_is_known_by_its_subject(history, sync, stored):
    repository, work = history(), {"src/zeppelin.py": code(30)}
    first = repository.commit("Add zeppelins", work)
    repository.commit(f'Revert "Add zeppelins"\n\nThis reverts commit {"c5" * 20}.', dict.fromkeys(work))
    await sync(repository)
    assert (await stored())[first].reverted


async def test_hardening_a_feature_before_it_lands_is_no_security_fix(history, sync, stored):
    repository = history()
    base = repository.commit("Start")
    feature = repository.commit("feat: route by host", {"src/host.py": code(90, "host")}, on="hosts", after=base)
    last = repository.commit("security: check the host's length", on="hosts")
    repository.commit("Merge pull request #7 from ada/hosts\n\nfeat: route by host", {}, merge=last)
    await sync(repository)
    assert not (await stored())[feature].change.security


async def test_a_pull_that_repeats_the_pullers_subject_does_not_retitle_what_it_brought(history, sync, stored):
    repository = history()
    base = repository.commit("Start")
    subjects = ["Decode UTF-8 names", "Add CSV export"]
    shas = [
        repository.commit(each, by=BORIS, on="remote", after=None if at else base) for at, each in enumerate(subjects)
    ]
    repository.commit("Add service tests")
    repository.commit("Add service tests", {}, merge=shas[-1])
    await sync(repository)
    commits = await stored()
    assert [commits[sha].change.title for sha in shas] == subjects


async def test_a_title_that_github_cut_is_finished_from_its_commit(history, sync, stored):
    repository, whole = history(), "Allow a subdomain in test_request_context()"
    [sha] = merge_branch(repository, f"Merge pull request #7 from ada/topic\n\n{whole[:-5]}…", [(whole,)])
    await sync(repository)
    change = (await stored())[sha].change
    assert (change.title, change.pull_request) == (whole, 7)


async def test_what_a_branch_removed_again_does_not_title_it(history, sync, stored):
    repository = history()
    steps = [("Handling 405 requests", {"a.py": code(90)}), ("Route by method", {"b.py": code(20, "route")})]
    steps.append(("Removed 405 handling for now", {"a.py": code(85)}))
    shas = merge_branch(repository, "Merge pull request #7 from ada/topic\n\nIssue 228", steps)
    await sync(repository)
    assert (await stored())[shas[0]].change.title == "Route by method"


async def test_imported_history_does_not_link_to_this_repositorys_pull_requests(history, sync, stored):
    repository = history()
    own = repository.commit("Add paging (#36)")
    imported = repository.commit("Add uploads (#36)", on="console")
    repository.commit("Merge the console in", {}, merge=imported)
    later = repository.commit("Add themes (#37)")
    await sync(repository)
    commits = await stored()
    told = [(commits[sha].change.pull_request, reference(commits[sha]).text) for sha in (own, imported, later)]
    assert told == [(36, "#36"), (None, imported[:7]), (37, "#37")]


async def test_a_fix_of_cross_site_scripting_is_a_security_fix(history, sync, stored):
    repository = history()
    sha = repository.commit("Fix xss attack for comments")
    await sync(repository)
    assert (await stored())[sha].change.security


@pytest.mark.parametrize(
    ("message", "kept", "is_reverted"),
    [
        ("Revert the packaging", None, True),
        ("Revert the packaging", code(25), False),
        ("Tidy the packaging", None, False),
        ("Pack as before\n\nReverts functionality change in {sha}", code(5), True),
    ],
)
async def test_a_revert_in_its_authors_own_words(history, sync, stored, message, kept, is_reverted):
    repository = history()
    sha, bystander = repository.commit("Update the assembly", {"pack.py": code(30)}), repository.commit("Add paging")
    repository.commit(message.format(sha=sha), {"pack.py": kept})
    await sync(repository)
    commits = await stored()
    assert (commits[sha].reverted, commits[bystander].reverted) == (is_reverted, False)


@pytest.mark.parametrize(("lines", "told"), [(10, ("Add paging", False)), (30, ("Add zeppelins", True))])
async def test_a_pull_request_with_a_reverted_part_is_told_by_its_greater_part(history, sync, stored, lines, told):
    repository = history()
    steps = [("Add zeppelins", {"air.py": code(lines)}), ("Add paging", {"page.py": code(20, "page")})]
    shas = merge_branch(repository, "Merge pull request #7 from ada/topic\n\nAdd zeppelins", steps)
    repository.commit(f"Revert it\n\nThis reverts commit {shas[0]}.", {"air.py": None})
    await sync(repository)
    change = (await stored())[shas[1]].change
    assert (change.title, change.reverted) == told


async def test_a_finishing_touch_of_the_stated_kind_does_not_take_over_a_contribution(history, sync, stored):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    own = repository.commit("chore: dashboard resources", {"page.js": code(90, "page")}, on="topic", after=base)
    touch = repository.commit("feat: show today's traffic", {"flow.js": code(4, "flow")}, by=BORIS, on="topic")
    repository.commit("Merge pull request #7 from ada/topic\n\nAdd a dashboard", {}, by=BORIS, merge=touch)
    await sync(repository)
    assert (await stored())[touch].change.sha == own


async def test_a_branch_that_reverts_all_of_itself_is_marked(history, sync, stored):
    repository, work = history(), {"src/zeppelin.py": code(30)}
    steps = [("Add zeppelins", work), ('Revert "Add zeppelins"', dict.fromkeys(work))]
    first, _ = merge_branch(repository, "Merge pull request #7 from ada/air\n\nSupport airships", steps)
    await sync(repository)
    assert (await stored())[first].change.reverted


async def test_a_title_from_a_merge_without_a_number_links_to_the_merge(history, sync, profile):
    repository = history()
    merge_branch(repository, "Merge branch 'csv' into 'main'\n\nAdd CSV\n\nSee merge request acme/core!7", EXPORTER)
    await sync(repository)
    [highlight] = (await profile("Ada Lindqvist")).highlights
    merge = git(repository.path, "rev-parse", "main")
    assert [(link.text, link.url.rpartition("/")[2]) for link in highlight.references] == [(merge[:7], merge[:12])]


@pytest.mark.parametrize(
    ("added", "undoing", "lines_left", "is_reverted"),
    [
        ("Add a default sort order", "Remove the default sort order", 22, True),
        ("loop unrolling", "Removed loop unrolling. It needs another pass", 22, True),
        ("Support auto-disposing effects", "Remove autodisposal of effects", 22, True),
        ("增加以后台方式运行和日志", "去掉后台方式运行选项", 22, True),
        ("Support Python 3.7", "Drop support for Python 2.6", 22, False),
        ("Fix the default sort order", "Remove the default sort order", 22, False),
        ("增加默认的排序", "去掉了默认的排序", 22, True),
        ("Explicitly export factory functions", "Revert factory function reexport", 22, True),
        ("Make format negotiation flexible", "Tidy\n\n- Revert to fixed formats, as\n  negotiation is rare", 22, True),
        ("Make format negotiation flexible", "Tidy\n\n* Revert negotiation of formats", 22, False),
        ("Add a default sort order", "Remove the default sort order", 38, False),
        ("Add retries with debug logging", "Remove debug logging", 22, False),
        ("Explicitly export factory functions", "Revert the timeout of functions", 22, False),
    ],
)
async def test_work_is_reverted_by_a_commit_that_says_so_and_deletes_most_of_it(
    history, sync, stored, added, undoing, lines_left, is_reverted
):
    repository = history()
    repository.commit("Start", {"src/app.py": code(20)})
    sha = repository.commit(added, {"src/app.py": code(40)})
    repository.commit(undoing, {"src/app.py": code(lines_left)}, by=BORIS)
    await sync(repository)
    assert (await stored())[sha].reverted is is_reverted


async def test_a_rollback_reverts_what_it_undid_since_its_point(history, sync, stored):
    def sources(lines):
        return {f"src/part{n}.py": code(lines + n) for n in range(6)}

    repository = history()
    steps = [
        ("Start", sources(10)),
        ("Add paging", sources(20)),
        ("Add tracing", sources(25)),
        ("Add a cache", sources(28)),
        ('Revert "Add a cache"', sources(25)),
        ("Add export", {"src/export.py": code(30)}),
        ("Add retries", sources(32)),
        ("Revert to v1.0", sources(20)),
    ]
    repository.commits([{"message": message, "files": files} for message, files in steps])
    await sync(repository)
    reverted = {commit.subject for commit in (await stored()).values() if commit.reverted}
    assert reverted == {"Add tracing", "Add a cache", "Add retries"}


async def test_longer_tests_do_not_make_a_change_a_test(history, sync, stored):
    repository = history()
    steps = [("Put a slash after folders", {"src/out.py": code(40)}), ("tests: slashes", {"tests/out.py": code(90)})]
    work, _ = merge_branch(repository, "Merge pull request #7 from ada/topic\n\nTrailing separators", steps)
    await sync(repository)
    assert (await stored())[work].change.sha == work


@pytest.mark.parametrize("merge", ["Merge branch 'pr/35'", "Automated merge with ssh://hg.test/core"])
async def test_a_branch_is_told_by_its_source_and_not_by_the_tests_in_a_later_commit(history, sync, stored, merge):
    repository = history()
    steps = [
        ("Add slots", {"src/slots.py": code(100)}),
        ("Handle edge cases", {"src/edges.py": code(10, "edge"), "tests/slots.py": code(200)}),
    ]
    work, _ = merge_branch(repository, merge, steps)
    await sync(repository)
    assert (await stored())[work].change.title == "Add slots"


async def test_work_lands_again_on_a_branch_that_never_held_its_revert(history, sync, stored):
    repository, work = history(), {"src/limit.py": code(30)}
    base = repository.commit("Start", at="2026-03-01T12:00Z")
    first = repository.commit("Add a limit (#8)", work, at="2026-03-02T12:00Z")
    repository.commit('Revert "Add a limit (#8)"', dict.fromkeys(work), at="2026-03-03T12:00Z")
    again = repository.commit("Add a limit (#9)", work, on="next", after=base, at="2026-03-04T12:00Z")
    repository.commit("Merge branch 'next'", {}, merge=again, at="2026-03-05T12:00Z")
    await sync(repository)
    commits = await stored()
    assert (commits[first].reverted, commits[again].role) == (False, CommitRole.RELAND)


async def test_a_squashed_revert_with_a_title_of_its_own_is_read_from_its_first_item(history, sync, stored):
    repository = history()
    repository.commit("Start", {"core.py": code(9)})
    added = repository.commit("Evolve nested classes (#7)", {"core.py": code(9) + code(6, "deep"), "doc.md": code(9)})
    undone = {"core.py": code(9) + code(1, "flat"), "doc.md": code(1, "note")}
    repository.commit('Revert recursion (#8)\n\n* Revert "Evolve nested classes (#7)"\n\n* Add a test', undone)
    await sync(repository)
    assert (await stored())[added].reverted


async def test_what_someone_says_of_merging_in_chinese_is_no_title(history, sync, stored):
    repository = history()
    base = repository.commit("Start", by=BORIS)
    own = repository.commit("支持企业登录", {"login.py": code(30)}, by=ADA, on="work", after=base)
    tip = repository.commit("补充说明", {"README.md": code(2)}, by=ADA, on="work")
    repository.commit(":sparkles: 合并pr，增加单测", {}, by=BORIS, merge=tip)
    await sync(repository)
    assert (await stored())[own].change.title == "支持企业登录"
