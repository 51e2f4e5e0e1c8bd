import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.analysis.identity import Mailmap, group_aliases
from bot.records import Alias, JoinReason, Membership

GH = "users.noreply.github.com"


def aliases(*signatures: str) -> list[Alias]:
    """Aliases numbered from 1, all seen in repository 1."""
    parts = (re.split(r" ?[<>]", signature) for signature in signatures)
    return [Alias(n, name, email, 1, repositories=frozenset({1})) for n, (name, email, _) in enumerate(parts, 1)]


def people(everyone: list[Alias], mailmap: str = "") -> list[int]:
    found = group_aliases(everyone, {1: Mailmap.parse(mailmap)})
    return [found[alias.id].person_id for alias in everyone]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (f"kit <11+kit@{GH}>", f"Kit Marsh <11+kmarsh@{GH}>", JoinReason.ACCOUNT),
        (f"kit <Kit@{GH}>", f"K <11+kit@{GH}>", JoinReason.ACCOUNT),
        ("kit <7+kit@users.noreply.git.acme.test>", "K <7+km@users.noreply.git.acme.test>", JoinReason.ACCOUNT),
        ("Ada Lindqvist <ada@acme.test>", "al <ADA@Acme.test>", JoinReason.ADDRESS),
        ("Ada Lindqvist <ada@example.com>", "stargazer <ada@example.com>", JoinReason.ADDRESS),
        ("Ada Lindqvist <ada@acme.test>", "Ada Berg <ada@acme.test>", JoinReason.ADDRESS),
        ("Ruolan (Rose) Su <rs@acme.test>", "Rose Su <rs@acme.test>", JoinReason.ADDRESS),
        ("Ada Lindqvist <ada@acme.test>", "root <ada@acme.test>", JoinReason.ADDRESS),
        ("Ada Lindqvist <git@ada.test>", "stargazer <git@ada.test>", JoinReason.ADDRESS),
        ("Boris Okafor <b@acme.test>", "Борис Окафор <b@acme.test>", JoinReason.ADDRESS),
        ("ada <ada.lind@gmail.com>", "stargazer <AdaLind+git@googlemail.com>", JoinReason.ADDRESS),
        ("ada <al@outlook.com>", "stargazer <al+git@outlook.com>", JoinReason.ADDRESS),
        ("Ada Lindqvist <a@one.test>", "alindqvist <>", JoinReason.NAME),
        ("Ada B. Lindqvist <a@one.test>", f"star <11+ablindqvist@{GH}>", JoinReason.NAME),
        ("bkofor <a@one.test>", "bkofor <b@two.test>", JoinReason.NAME),
        ("quillfox42 <root@localhost>", "Ada Lindqvist <quillfox42@two.test>", JoinReason.NAME),
        ("José Álvarez <j@one.test>", "jose alvarez <ja@two.test>", JoinReason.NAME),
        ("Ada Lindqvist <a@one.test>", "Lindqvist, Ada B. <b@two.test>", JoinReason.NAME),
        ("Ada Lindqvist <a@one.test>", "Ada Lindqvist (laptop) <root@localhost>", JoinReason.NAME),
        ("Ada Lindqvist <a@one.test>", "adalindqvist <b@two.test>", JoinReason.NAME),
        ("Ruolan Wang <a@one.test>", "wangruolan <b@two.test>", JoinReason.NAME),
        ("王若兰 <a@one.test>", "王若兰 <b@two.test>", JoinReason.NAME),
        (f"Ada <11+quillfox@{GH}>", "quillfox <b@two.test>", JoinReason.NAME),
        ("Ada Lindqvist <dev@acme.test>", "Lindy <dev@acme.test>", JoinReason.ADDRESS),
        (f"Wei Zhang <11+wz4tune@{GH}>", "Wei Zhang <wz4tune@two.test>", JoinReason.NAME),
        ("quillfox42 <a@one.test>", "QuillFox42 <b@two.test>", JoinReason.NAME),
        ("wangruolan <w0088@china.acme.test>", "rl <wangruolan@acme.test>", JoinReason.NAME),
    ],
)
def test_one_person(one: str, other: str, reason: JoinReason) -> None:
    assert group_aliases(aliases(one, other), {}) == {1: Membership(1, None), 2: Membership(1, reason)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Lindqvist <root@localhost>", "Boris Okafor <root@localhost>"),
        ("ada <>", "boris <>"),
        ("ada <?@?>", "boris <?@?>"),
        ("ada <you@example.com>", "boris <you@example.com>"),
        ("ada <no-reply@acme.test>", "boris <no-reply@acme.test>"),
        ("ada <git@github.com>", "boris <git@github.com>"),
        ("ada <dev@acme.test>", "boris <dev@acme.test>"),
        ("ada <dev@acme.test>", "王若兰 <dev@acme.test>"),
        ("ada <pi@raspberrypi>", "boris <pi@raspberrypi>"),
        (f"ada <10137+ghost@{GH}>", f"boris <10137+ghost@{GH}>"),
        ("Alex Okafor <alex@localhost>", "Alex Lindqvist <alex@localhost>"),
        ("Ada Lindqvist <bridge@acme.test>", "Boris Okafor <bridge@acme.test>"),
        ("Ada Lindqvist via Bridge <b@acme.test>", "Boris Okafor via Bridge <b@acme.test>"),
        ("unknown <David@David-PC.(none)>", "David Okafor <david@David-PC.(none)>"),
        ("stargazer <alex@example.com>", "Alex Okafor <alex@example.com>"),
        ("ada <bridge+ada@acme.test>", "boris <bridge+boris@acme.test>"),
        ("ada <a.l@outlook.com>", "boris <al@outlook.com>"),
        ("Joan Smith <a@one.test>", "jsmith <b@two.test>"),
        ("Ada Lindqvist <alindqvist@one.test>", "Arne Lindqvist <alindqvist@two.test>"),
        ("Ada Lindqvist <ada@acme.test>", "alindqvist <arne@acme.test>"),
        ("Dmitriy <a@one.test>", "Dmitriy <b@two.test>"),
        ("zhangwei <a@one.test>", "zhangwei <b@two.test>"),
        ("ubuntu <a@one.test>", "ubuntu <b@two.test>"),
        ("jk <a@one.test>", "jk <b@two.test>"),
        ("Torvald <a@one.test>", "stargazer <torvald@gmail.com>"),
        ("Your Name <a@one.test>", "Your Name <b@two.test>"),
        ("Super User <root@one.test>", "Super User <root@two.test>"),
        ("alex <a@one.test>", "alex <b@two.test>"),
        ("Torvald <torvald@one.test>", "Torvald <torvald@two.test>"),
        ("Александр <a@one.test>", "Александр <b@two.test>"),
        ("Ada L <a@one.test>", "Ada L <b@two.test>"),
        ("Ada B. Lindqvist <a@one.test>", "Ada C. Lindqvist <b@two.test>"),
        ("Ada Lindqvist <lindq77@one.test>", "Boris Okafor <lindq77@two.test>"),
        ("Wei Zhang <a@one.test>", "Wei Zhang <b@two.test>"),
        ("zhangwei <zhangwei@one.test>", "Wei Zhang <zhangwei@two.test>"),
        ("张伟 <a@one.test>", "张伟 <b@two.test>"),
        ("Ruolan Wang <wangruolan3@acme.test>", "Ruolan Wang <wangruolan27@acme.test>"),
        ("quillfox42 <ada@acme.test>", "quillfox42 <boris@acme.test>"),
        (f"Ada Lindqvist <21+al1@{GH}>", f"Ada Lindqvist <22+al2@{GH}>"),
        (f"kit <21+kit@{GH}>", f"kit <22+kit@{GH}>"),
        (f"ada <7+ada@{GH}>", "boris <7+boris@users.noreply.git.acme.test>"),
        (f"kit <7+kit@{GH}>", "kit <kit@users.noreply.git.acme.test>"),
        ("Ada Lindqvist <ada@acme.test>", "release-bot <ada@acme.test>"),
        ("Claude Marchand <claude@acme.test>", "Claude Marchand <noreply@anthropic.com>"),
    ],
)
def test_two_people(one: str, other: str) -> None:
    assert people(aliases(one, other)) == [1, 2]


def test_an_account_from_the_api_joins_its_noreply_address() -> None:
    work, noreply = aliases("ada <ada@acme.test>", f"al <11+al@{GH}>")
    assert group_aliases([replace(work, account_id=11), noreply], {})[2] == Membership(1, JoinReason.ACCOUNT)


def test_a_name_that_two_accounts_bear_goes_to_neither() -> None:
    everyone = aliases(f"Ada Lindqvist <21+a@{GH}>", "Ada Lindqvist <ada@acme.test>", f"Ada Lindqvist <22+b@{GH}>")
    assert people(everyone) == [1, 2, 3]


def test_accounts_do_not_join_through_a_chain_of_names() -> None:
    everyone = aliases(
        f"Ada Lindqvist <21+a@{GH}>",
        "Ada Lindqvist <ada@acme.test>",
        "quillfox42 <ada@acme.test>",
        f"q <22+quillfox42@{GH}>",
    )
    assert people(everyone) == [1, 1, 1, 4]


def test_initials_that_fit_two_people_go_to_neither() -> None:
    assert people(aliases("Ada Lindqvist <a@one.test>", "alindqvist <>", "Arne Lindqvist <b@two.test>")) == [1, 2, 3]


@pytest.mark.parametrize(
    "signatures",
    [
        ("David Smith <d@one.test>", "David Smith <s@two.test>"),
        ("Lan Qiao <a@one.test>", "Lan Qiao <b@two.test>"),
        ("quillfox <a@one.test>", "quillfox <b@two.test>"),
        ("qfx <a@one.test>", "qfx <b@two.test>"),
        ("wangruolan <a@one.test>", "rl <wangruolan@two.test>"),
        (f"Quill <11+quill@{GH}>", "Quill <quill@two.test>"),
        ("Ada Lindqvist <a@one.test>", "alindqvist <b@two.test>"),
        ("quillfox42 <a@one.test>", "Ada Lindqvist <quillfox42@two.test>"),
    ],
)
def test_weaker_names_join_only_within_a_repository(signatures: tuple[str, str]) -> None:
    one, other = aliases(*signatures)
    assert people([one, other]) == [1, 1]
    assert people([one, replace(other, repositories=frozenset({2}))]) == [1, 2]


def test_people_on_a_shared_address_keep_their_own_aliases() -> None:
    everyone = aliases(
        "Ada Lindqvist <svn@acme.test>",
        "Boris Okafor <svn@acme.test>",
        "ada <svn@acme.test>",
        "unknown <svn@acme.test>",
        "Boris Okafor <boris@acme.test>",
    )
    assert people(everyone) == [1, 2, 1, 4, 2]


def test_nicknames_in_two_scripts_are_no_crowd() -> None:
    everyone = aliases(*(f"{name} <70707070@qq.com>" for name in ("quill77", "mingyue", "明月", "老王", "青山")))
    assert people(everyone) == [1] * 5


def test_a_crowd_of_handles_marks_a_relay() -> None:
    everyone = aliases(*(f"{name} <bridge@acme.test>" for name in ("ada", "boris", "kit", "may", "tom")))
    assert people(everyone) == [1, 2, 3, 4, 5]


def test_an_employer_is_not_a_handle() -> None:
    staff = [f"p{n} <p{n}@megacorporation.test>" for n in range(5)]
    assert people(aliases("MegaCorporation <a@one.test>", "MegaCorporation <b@two.test>", *staff))[:2] == [1, 2]


def test_a_reason_is_the_weakest_link_to_the_oldest_alias() -> None:
    everyone = aliases(
        "Ada Lindqvist <ada@acme.test>", "al <ada@acme.test>", "Ada Lindqvist <a@two.test>", "ada <a@two.test>"
    )
    reasons = [membership.reason for _, membership in sorted(group_aliases(everyone, {}).items())]
    assert reasons == [None, JoinReason.ADDRESS, JoinReason.NAME, JoinReason.NAME]
    assert group_aliases(everyone, {}, by_name=False)[4] == Membership(3, JoinReason.ADDRESS)


@pytest.mark.parametrize(
    "mailmap",
    [
        "<ada@acme.test> <al@old.test>",
        "Ada Lindqvist <ada@acme.test> <AL@old.test>  # her first job",
        "\ufeffAda Lindqvist <ada@acme.test> AL <al@old.test>\r\n",
        "# names only\r\nAda <ada@acme.test>\r\nAda <al@old.test>\r\n",
        "<ada@acme.test> <al@old.test>\nAda Lindqvist <al@old.test>",
    ],
)
def test_every_form_of_mailmap_entry_joins(mailmap: str) -> None:
    everyone = aliases("Ada Lindqvist <ada@acme.test>", "al <al@old.test>")
    assert group_aliases(everyone, {1: Mailmap.parse(mailmap)})[2] == Membership(1, JoinReason.MAILMAP)


@pytest.mark.parametrize(
    "mailmap", ["# <ada@acme.test> <al@old.test>", "<ada@acme.test> bo <al@old.test>", "<ada@acme.test", "<>\n\0"]
)
def test_other_mailmap_lines_join_nothing(mailmap: str) -> None:
    assert people(aliases("Ada Lindqvist <ada@acme.test>", "al <al@old.test>"), mailmap) == [1, 2]


def test_a_mailmap_finds_its_proper_address_in_any_spelling() -> None:
    everyone = aliases("Ada Lindqvist <ada.l@gmail.com>", "al <al@old.test>")
    assert people(everyone, "<ada.l@gmail.com> <al@old.test>") == [1, 1]


def test_a_mailmap_speaks_only_for_its_own_repository() -> None:
    everyone = aliases("Ada Lindqvist <ada@acme.test>", "al <al@old.test>")
    assert group_aliases(everyone, {2: Mailmap.parse("<ada@acme.test> <al@old.test>")})[2].person_id == 2


def test_a_mailmap_may_join_accounts_and_unlike_names() -> None:
    everyone = aliases(f"Ada Lindqvist <21+a@{GH}>", f"Star Gazer <22+b@{GH}>")
    assert people(everyone, f"<21+a@{GH}> <22+b@{GH}>") == [1, 1]


def test_a_mailmap_may_part_the_users_of_an_address() -> None:
    everyone = aliases("al <box@acme.test>", "bo <box@acme.test>", "Boris Okafor <boris@acme.test>")
    mailmap = "Ada Lindqvist <ada@acme.test> al <box@acme.test>\nBoris Okafor <boris@acme.test> bo <box@acme.test>"
    assert people(everyone, mailmap) == [1, 2, 2]


NAMES = st.sampled_from(["Ada Lindqvist", "adalindqvist", "Boris Okafor", "quillfox42", "al", ""]) | st.text(max_size=8)
ADDRESSES = st.sampled_from(
    ["ada@acme.test", "quillfox42@gmail.com", "dev@acme.test", f"1+quillfox42@{GH}", f"2+al@{GH}", f"al@{GH}", ""]
) | st.text("a@.+", max_size=5)


@given(st.lists(st.tuples(NAMES, ADDRESSES), max_size=12), st.data())
def test_any_aliases_in_any_order(signatures: list[tuple[str, str]], data: st.DataObject) -> None:
    everyone = [Alias(n, *signature, repositories=frozenset({1})) for n, signature in enumerate(signatures, 1)]
    found = group_aliases(everyone, {})
    assert group_aliases(data.draw(st.permutations(everyone)), {}) == found
    for alias in everyone:
        person_id, reason = found[alias.id]
        assert person_id <= alias.id
        assert (reason is None) == (person_id == alias.id)
    first, second = ({found[a.id].person_id for a in everyone if a.email.startswith(n)} for n in ("1+", "2+"))
    assert first.isdisjoint(second)
