"""Wherever a branch and its tags have been before, the store ends as one cold sync would leave it."""

import random

import pytest

from bot.access import MEMBERS
from tests.fakes.history import ADA, BORIS, code, git

PEOPLE = (ADA, BORIS, "Ada Lindqvist <ada@home.test>", "boris <boris@acme.test>", "Chen Wei <chen@acme.test>")
FILES = {
    ".mailmap": ("", "Chen Wei <chen@acme.test> <ada@home.test>\n"),
    ".gitattributes": ("", "a.py linguist-generated\n"),
    "a.py": (code(3), code(9), None),
    "b.h": (code(3), code(20), None),
    "c.cpp": (code(5), "// @generated\n" + code(5), None),
    "lib/b.h": (code(20), None),
}


def grow(repository, dice):
    """Branches, merges both ways and unrelated roots, with files that change how others count."""
    shas = []
    for number in range(16):
        parents = dice.sample(shas[-4:], min(len(shas), dice.choice((0, 1, 1, 1, 1, 2, 2))))
        files = {path: dice.choice(FILES[path]) for path in dice.sample(sorted(FILES), 2)}
        message = f"{dice.choice(('feat', 'fix'))}: step {number}\n\nCo-authored-by: {dice.choice(PEOPLE)}"
        if shas and dice.random() < 0.4:
            files[".git-blame-ignore-revs"] = dice.choice(shas)
        if shas and dice.random() < 0.2:
            message = f"Revert a step\n\nThis reverts commit {dice.choice(shas)}."
        made = {"by": dice.choice(PEOPLE), "at": f"2025-{dice.randint(1, 12):02}-10T12:00Z", "on": f"step-{number}"}
        shas.append(repository.commit(message, files, **made, **dict(zip(("after", "merge"), parents, strict=False))))
    return shas


@pytest.mark.parametrize("seed", range(3))
async def test_any_order_of_syncs_equals_one_cold_sync(tracked, matches_a_cold_sync, services, seed):
    dice = random.Random(seed)
    shas = grow(tracked.history, dice)
    wandering, onwards = dice.sample(shas, 4), sorted(dice.sample(shas, 3), key=shas.index)
    fullest = max(shas, key=lambda sha: int(git(tracked.history.path, "rev-list", "--count", sha)))
    for head in (*wandering, *onwards, fullest):
        git(tracked.history.path, "update-ref", "refs/heads/main", head)
        git(tracked.history.path, "tag", "--force", f"v1.{dice.randrange(3)}", dice.choice(shas))
        await tracked.sync()
    assert (await services.tracking.repositories(MEMBERS))[0].commits > 2
    await matches_a_cold_sync(tracked.source)
