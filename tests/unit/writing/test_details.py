import pytest

from bot.writing.details import Detail, detail_of

TEMPLATE = """### What does this PR do?

> Add a concise overview of what it aims to achieve. Link the
related issues that help with the review.

{}

### Checklist

- [x] I read the guide, because it prevents mistakes in most cases

### How was this tested?

The suite ran 40% faster on the new runners than before.

- Tool version: release/v0.13.0

Signed-off-by: Ada Lindqvist <ada@acme.test>"""
REASON = "Idle sockets were never released, which made the server run out of descriptors."


@pytest.mark.parametrize(
    ("body", "quoted"),
    [
        (f"Some background on the pool and its many users.\n{REASON}", REASON),
        (TEMPLATE.format(REASON), REASON),
        (TEMPLATE.format(""), None),
        ("Idle sockets were never released,\nwhich made the server run out\nof descriptors.", REASON),
        ("由于连接没有释放，导致句柄耗尽。另外改了日志。", "由于连接没有释放，导致句柄耗尽。"),
        ("Close the pool.", None),
        ("- Refactor: change the variable name to idle_sockets", None),
        ("* Close the pool\n\n* chore(tests): add a case with many hosts", None),
        ("- Explain the order of Get and\n  Use in every router", "Explain the order of Get and Use in every router"),
        (f"Reworked the limits\n{REASON}", REASON),
        (
            "Removed idle sockets early, which lets the server keep its descriptors\nRemoved the old timer",
            "Removed idle sockets early, which lets the server keep its descriptors",
        ),
        (
            "Idle sockets were never released, which made every single busy\nWindows server run out of descriptors.",
            "Idle sockets were never released, which made every single busy Windows server run out of descriptors.",
        ),
        (f"BREAKING CHANGE: {REASON}", REASON),
        ("Today every idle socket stays open, which makes the server run out.", None),
        ('It used to say "No sockets are left. Try again" because of a leak', None),
        ("*Measured on a laptop, where lookups were 3x faster than before.", None),
        (REASON.replace("never", "**never**"), REASON),
        (*["Patterns gain `**/` because `foo/**` missed nested folders."] * 2,),
        ("Right now every caller succeeds even if we simply return\n\n    Ok(())", None),
        ("Merge pull request !31 from ada/idle-socket-limit", None),
        ("* [x] Cheatsheets are up to date, so that nobody\nhas to regenerate them because of it", None),
        ("Fixes #12 because the reporter asked for it twice.", None),
        ("It could be seen in the log:\n\n    Error: too many open files because of leaks", None),
        ("```\nretry failed because the upstream socket was reset\n```", None),
        ("Thanks to @boris, who found that idle sockets caused leaks.", None),
        ("Callers can now pass a timeout straight to\n```\nopen(timeout=3)\n```", None),
        ("See the linked issue. However, that only helps because sockets are reused.", None),
        (
            "- Release idle sockets after a minute\n- Update the README\n- Add a limit per host",
            "Add a limit per host; Release idle sockets after a minute",
        ),
        (
            "* Close the pool\n\n* Use a map, duh\n\nThat avoids the lock because maps are simpler.\n\n"
            "* Add a limit per host\n\n* fix lint",
            "Add a limit per host",
        ),
        (
            "- Release idle sockets at once\n- Sockets in use go through these steps:\n  - Wait a minute for a reply",
            "Release idle sockets at once",
        ),
        ("test 3.11 final\ntest 3.12 dev\nupdate for tox 4", None),
        ("That is safe because\n- The call cannot ever fail here.", None),
        ("* Close the pool\n\n* Add pragma: no cover, to be pragmatic", None),
        ("Use the issue number in the CHANGELOG entry instead.", None),
        (f"* Close the pool\n\n{REASON}\n\n* Add a limit per host", REASON),
    ],
)
def test_only_the_authors_own_reason_or_points_are_quoted(body, quoted):
    assert detail_of("Close the pool", body) == (quoted and Detail(quoted))


@pytest.mark.parametrize(
    ("sentence", "is_measurement"),
    [
        ("Lookups are 3x faster on a warm cache.", True),
        ("Lookups should be 3x faster on a warm cache.", False),
        ("When the mask is all 1s the formula reduces to the old one.", False),
    ],
)
def test_a_measurement_comes_before_a_reason_and_a_hope_is_none(sentence, is_measurement):
    expected = Detail(sentence, is_measurement=True) if is_measurement else Detail(REASON)
    assert detail_of("Close the pool", f"{REASON}\n\n{sentence}") == expected


def test_a_line_that_ends_in_a_percentage_does_not_run_into_the_next():
    gain = "Reusing writers cuts allocations by 50%"
    assert detail_of("Pool the writers", f"{gain}\nThis fix #7") == Detail(gain, is_measurement=True)


@pytest.mark.parametrize(("title", "is_quoted"), [("Move the demo site", False), ("Better previews", True)])
def test_a_squash_is_not_explained_by_what_came_before_the_commit_that_names_it(title, is_quoted):
    assert bool(detail_of(title, "* Add previews of workflow diagrams\n\n* Move the demo site")) is is_quoted
