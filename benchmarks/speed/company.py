"""Generates a company's repositories, the same on every run. Their messages are borrowed from a real clone."""

import random
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.speed.history import PLACES, WORDS, long_tail, messages_of, skewed
from bot.records import Signature

REPOSITORIES, COMMITS, ALIASES = 433, 150_000, 14_000
SMALL, SMALL_COMMITS = 4, 71
"""The first four repositories are small, and can be tracked alone as a baseline."""
_PEOPLE = 10_000
_FIRST_SECOND, _LAST_SECOND = 1_640_995_200, 1_767_225_600  # 2022 to 2025
_COMMITS_IN_A_RELEASE = 40
_PROLIFIC_COMMITS = 1000


def _signatures() -> list[Signature]:
    """Everyone has a work address, and two in five a private one or a noreply address too."""
    chance = random.Random(1)
    names = dict.fromkeys((chance.choice(WORDS[:900]), chance.choice(WORDS)) for _ in range(2 * _PEOPLE))
    people = [(f"{first.title()} {last.title()}son", f"{first}.{last}son") for first, last in list(names)[:_PEOPLE]]
    found = [Signature(name, f"{mailbox}@company{number % 40}.com") for number, (name, mailbox) in enumerate(people)]
    for number, (name, mailbox) in enumerate(people[-(ALIASES - _PEOPLE) :]):
        noreply = f"{1000 + number}+{mailbox.replace('.', '')}@users.noreply.github.com"
        found.append(Signature(name, noreply if number % 2 else f"{mailbox}@gmail.com"))
    return found


SIGNATURES = _signatures()
PROLIFIC = SIGNATURES[:5]
"""Each wrote 1,000 commits, in one of the five largest repositories."""


def name_of(number: int) -> str:
    return f"acme/{WORDS[number * 7]}"


def small_team(number: int) -> Sequence[Signature]:
    """Those who wrote a small repository, and nothing else."""
    return SIGNATURES[5 + 10 * number : 15 + 10 * number]


def generate(folder: Path, model: Path) -> list[Path]:
    chance, messages = random.Random(2), messages_of(model)
    others = SIGNATURES[5 + 10 * SMALL :]
    chance.shuffle(others)
    weights = [1 / (rank + 12) for rank in range(REPOSITORIES - SMALL)]
    teams, taken = [chance.choices(small_team(number), k=SMALL_COMMITS) for number in range(SMALL)], 0.0
    for rank, weight in enumerate(weights):
        share = weight / sum(weights)
        own = others[round(taken * len(others)) : round((taken + share) * len(others))]
        taken += share
        team = own + chance.sample(others, len(own))
        authors = own + [PROLIFIC[rank]] * _PROLIFIC_COMMITS if rank < len(PROLIFIC) else own
        size = round(share * (COMMITS - SMALL * SMALL_COMMITS))
        authors += chance.choices(team, cum_weights=long_tail(len(team)), k=size - len(authors))
        chance.shuffle(authors)
        teams.append(authors)
    folders = [folder / name_of(number) for number in range(REPOSITORIES)]
    for each, authors in zip(folders, teams, strict=True):
        subprocess.run(["git", "init", "--quiet", "--bare", "--template=", "--initial-branch=main", each], check=True)
        _import(each, b"".join(_history(chance, authors, chance.sample(messages, len(authors)))))
    return folders


def push(folder: Path, author: Signature, number: int) -> None:
    """Add a commit of one line."""
    commit = _commit(author, _LAST_SECOND + number, f"fix: count to {number}".encode())
    _import(folder, commit + b"from refs/heads/main^0\n" + _file("src/counter.py", f"count = {number}\n"))


def _history(chance: random.Random, authors: Sequence[Signature], messages: Sequence[bytes]) -> Iterator[bytes]:
    paths = [chance.choice(PLACES).format(chance.choice(WORDS[:20]), chance.choice(WORDS)) for _ in authors[::4]]
    popularity, texts = long_tail(len(paths)), {path: [""] for path in paths}
    moments = sorted(chance.randrange(_FIRST_SECOND, _LAST_SECOND) for _ in authors)
    for number, (author, second, message) in enumerate(zip(authors, moments, messages, strict=True), 1):
        yield _commit(author, second, message)
        for path in dict.fromkeys(chance.choices(paths, cum_weights=popularity, k=skewed(chance, 2, 60))):
            start = chance.randrange(len(texts[path]))
            texts[path][start : start + skewed(chance, 4, 50)] = chance.choices(WORDS, k=skewed(chance, 6, 100))
            yield _file(path, "\n".join(texts[path]))
        if number % _COMMITS_IN_A_RELEASE == 0:
            yield f"\nreset refs/tags/v1.{number // _COMMITS_IN_A_RELEASE}.0\nfrom refs/heads/main\n\n".encode()


def _commit(author: Signature, second: int, message: bytes) -> bytes:
    signed = f"{author.name} <{author.email}> {second} +0000"
    return f"commit refs/heads/main\ncommitter {signed}\ndata {len(message)}\n".encode() + message + b"\n"


def _file(path: str, text: str) -> bytes:
    return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n".encode()


def _import(folder: Path, stream: bytes) -> None:
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
