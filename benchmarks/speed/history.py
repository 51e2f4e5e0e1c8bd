"""Generates a large history, the same on every run. Its messages are borrowed from a real clone."""

import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path

from bot.records import Signature

COMMITS, AUTHORS, FILES = 50_000, 3_000, 4_000
_FIRST_SECOND, _SECONDS_APART = 1_640_995_200, 2_500  # four years from 2022
_SYLLABLES = ("ba", "de", "fi", "go", "ha", "ki", "lo", "mu", "na", "po", "ri", "su", "ta", "ve", "zo")
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
PLACES = ("src/{}/{}.py", "src/{}/{}.py", "web/{}/{}.ts", "native/{}/{}.cpp", "tests/{}/test_{}.py", "docs/{}/{}.md")

PEOPLE = [
    Signature(f"{first.title()} {last.title()}son", f"{first}.{last}son@company{number % 40}.com")
    for number, (first, last) in enumerate(zip(WORDS[:AUTHORS], reversed(WORDS), strict=False))
]
PROLIFIC = PEOPLE[:5]
"""Each wrote one commit in fifty."""


def messages_of(clone: Path) -> list[bytes]:
    return subprocess.check_output(["git", "-C", clone, "log", "--no-merges", "-z", "--format=%B"]).split(b"\0")[:-1]


def generate(folder: Path, model: Path) -> Path:
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    with subprocess.Popen(["git", "-C", folder, "fast-import", "--quiet"], stdin=subprocess.PIPE) as git:
        git.stdin.writelines(_stream(random.Random(1), messages_of(model)))
    if git.returncode:
        raise subprocess.CalledProcessError(git.returncode, git.args)
    return folder


def _stream(chance: random.Random, messages: Sequence[bytes]) -> Iterator[bytes]:
    paths = [chance.choice(PLACES).format(chance.choice(WORDS[:40]), chance.choice(WORDS)) for _ in range(FILES)]
    popularity = long_tail(FILES)
    touching = defaultdict(list)
    for number in range(COMMITS):
        for path in dict.fromkeys(chance.choices(paths, cum_weights=popularity, k=skewed(chance, 2, 60))):
            touching[path].append(number)
    lines = [" ".join(chance.choices(WORDS, k=chance.randint(2, 9))).encode() + b"\n" for _ in range(20_000)]
    modified, mark = defaultdict(list), 0
    # A file's versions go in together, newest first, so that they are packed as deltas as a real clone's are.
    for path, numbers in touching.items():
        for number, text in zip(reversed(numbers), _versions(chance, lines), strict=False):
            mark += 1
            modified[number].append(f"M 100644 :{mark} {path}\n")
            yield b"blob\nmark :%d\ndata %d\n%b\n" % (mark, len(text), text)
    for number, author in enumerate(_authors(chance)):
        message = chance.choice(messages)
        signed = f"{author.name} <{author.email}> {_FIRST_SECOND + number * _SECONDS_APART} +0000"
        yield f"commit refs/heads/main\ncommitter {signed}\ndata {len(message)}\n".encode() + message
        yield f"\n{''.join(modified[number])}\n".encode()


def _versions(chance: random.Random, lines: Sequence[bytes]) -> Iterator[bytes]:
    text = chance.choices(lines, k=skewed(chance, 140, 2000))
    while True:
        yield b"".join(text)
        for _ in range(skewed(chance, 2, 10)):
            start = chance.randrange(len(text))
            text[start : start + skewed(chance, 4, 100)] = chance.choices(lines, k=skewed(chance, 4, 100))


def _authors(chance: random.Random) -> Iterator[Signature]:
    others = PEOPLE[len(PROLIFIC) :]
    turns = others + chance.choices(others, cum_weights=long_tail(len(others)), k=COMMITS * 9 // 10 - len(others))
    chance.shuffle(turns)
    for number in range(COMMITS):
        yield PROLIFIC[number % 50] if number % 50 < len(PROLIFIC) else turns.pop()


def long_tail(size: int) -> list[float]:
    return list(accumulate(1 / (rank + 30) for rank in range(size)))


def skewed(chance: random.Random, median: int, most: int) -> int:
    return min(max(round(median * chance.lognormvariate(0, 1)), 1), most)
