from datetime import UTC, datetime

import pytest

from bot.analysis.identity import Mailmap, describe_person, logins_of, organization_of
from bot.records import Alias

GH = "users.noreply.github.com"


@pytest.mark.parametrize(
    ("commits_by_name", "shown"),
    [
        ({"quillfox": 20, "Ada Lindqvist": 3}, "Ada Lindqvist"),
        ({"quillfox": 200, "Ada Lindqvist": 1}, "quillfox"),
        ({"AL": 200, "Ada Lindqvist": 1}, "Ada Lindqvist"),
        ({"ada lindqvist": 1, "Ada Lindqvist": 1}, "Ada Lindqvist"),
        ({"Super User": 50, "ada": 1}, "ada"),
        ({"ada@acme.test": 50, "ada": 1}, "ada"),
        ({"Ada Lindqvist (ada@acme.test)": 1}, "Ada Lindqvist"),
        ({"root": 1}, "root"),
        ({"ada@acme.test": 1, " ": 1}, "Contributor 1"),
    ],
)
def test_display_name(commits_by_name: dict[str, int], shown: str) -> None:
    aliases = [Alias(n, name, "ada@acme.test", uses) for n, (name, uses) in enumerate(commits_by_name.items(), 1)]
    assert describe_person(1, aliases, {}).name == shown


def test_the_mailmap_names_a_person_unless_it_gives_an_address() -> None:
    aliases = [Alias(1, "al", "al@old.test", 9, repositories=frozenset({1}))]
    assert describe_person(1, aliases, {1: Mailmap.parse("Ada Lindqvist <al@old.test>")}).name == "Ada Lindqvist"
    assert describe_person(1, aliases, {1: Mailmap.parse("ada@acme.test <al@old.test>")}).name == "al"


def test_a_login_stands_in_for_a_missing_name() -> None:
    assert describe_person(1, [Alias(1, "", f"11+QuillFox@{GH}")], {}).name == "QuillFox"


def test_the_newest_login_is_shown_and_githubs_own_wins() -> None:
    new = Alias(1, "Kit", f"11+kmarsh@{GH}", last_used=datetime(2026, 1, 1, tzinfo=UTC))
    old = Alias(2, "Kit", f"11+kit@{GH}", last_used=datetime(2025, 1, 1, tzinfo=UTC))
    reported = Alias(3, "Kit", "kit@acme.test", account_id=11, login="KitM")
    person = describe_person(1, [new, old], {})
    assert (person.login, person.account_id) == ("kmarsh", 11)
    assert describe_person(1, [new, old, reported], {}).login == "KitM"


def test_bots_are_known_by_signature_login_or_list() -> None:
    assert describe_person(1, [Alias(1, "release-bot", "r@acme.test")], {}).bot
    assert describe_person(1, [Alias(1, "Tidy", "t@acme.test", login="tidy[bot]")], {}).bot
    listed = [Alias(1, "Tidy", "t@acme.test", login="svc-tidy")]
    assert describe_person(1, listed, {}, ["SVC-*"]).bot
    assert not describe_person(1, listed, {}).bot


def test_logins_of() -> None:
    assert logins_of(Alias(1, "Kit", f"11+Kit@{GH}", login="KMarsh")) == ("kmarsh", "kit")
    assert logins_of(Alias(1, "Kit", f"Kit@{GH}", login="kit")) == ("kit",)
    assert logins_of(Alias(1, "Kit", "11-kit@users.noreply.gitlab.com")) == ()


@pytest.mark.parametrize(
    ("email", "organization"),
    [
        ("Ada@Acme.test", "acme.test"),
        ("ada@china.acme.com", "acme.com"),
        ("ada@cs.college.ac.uk", "college.ac.uk"),
        ("ada@mails.college.edu.cn", "college.edu.cn"),
        ("ada@gmail.com", None),
        ("ada@vip.qq.com", None),
        ("ada@yahoo.co.jp", None),
        ("ada@yandex.ru", None),
        ("ada@web.de", None),
        (f"11+ada@{GH}", None),
        ("ada@example.com", None),
        ("ada@adas-laptop.local", None),
        ("ada@10.0.0.7", None),
        ("root@build7.acme.com", None),
        ("acme.com", None),
        ("", None),
    ],
)
def test_organization(email: str, organization: str | None) -> None:
    assert organization_of(email) == organization
