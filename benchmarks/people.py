"""How well aliases are joined with no mailmap and no API, judged by each clone's withheld mailmap.

Usage: python -m benchmarks.people [--mistakes] CLONE...

Two truths are scored. Under `name or address`, two aliases are one person when git maps them to the same name, in any
letter case, or to the same address. Under `name`, `Chris <c@x>` and `Christopher <c@x>` are two people wherever the
mailmap has not caught up. Both count a right join that the mailmap lacks as wrong, so `listed` gives the first truth
again for only the people whom the mailmap corrects.
"""

import argparse
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import combinations
from pathlib import Path
from timeit import repeat

from bot.analysis.identity import group_aliases
from bot.records import Alias, Signature

Pair = frozenset[Alias]


def read_authors(clone: Path) -> dict[Alias, Signature]:
    """Every author line, oldest first, with the signature that git itself maps it to."""
    command = ["git", "-C", str(clone), "-c", "mailmap.blob=HEAD:.mailmap", "log", "--reverse", "--no-show-signature"]
    log = subprocess.run([*command, "--format=%an%x00%ae%x00%aN%x00%aE"], capture_output=True, check=True).stdout
    lines = Counter(tuple(line.split("\0")) for line in log.decode(errors="replace").split("\n") if line)
    return {
        Alias(number, name, email, commits, repositories=frozenset({1})): Signature(*proper)
        for number, ((name, email, *proper), commits) in enumerate(lines.items(), start=1)
    }


def pairs_sharing(key: Callable[[Alias], Hashable], aliases: Iterable[Alias]) -> set[Pair]:
    groups = defaultdict(list)
    for alias in aliases:
        groups[key(alias)].append(alias)
    return {frozenset(pair) for group in groups.values() for pair in combinations(group, 2)}


def true_people(mapped: dict[Alias, Signature]) -> dict[Alias, frozenset[Alias]]:
    """Each alias's whole group, following equal mapped names and addresses."""
    people = {alias: frozenset({alias}) for alias in mapped}
    same_name = pairs_sharing(lambda alias: mapped[alias].name.casefold(), mapped)
    same_address = pairs_sharing(lambda alias: mapped[alias].email.lower() or alias, mapped)
    for one, other in same_name | same_address:
        person = people[one] | people[other]
        people.update(dict.fromkeys(person, person))
    return people


def score(found: set[Pair], true: set[Pair]) -> str:
    right = len(found & true)
    return f"precision {share(right, len(found))}  recall {share(right, len(true))}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f}" if whole else "    -"


def list_pairs(label: str, pairs: set[Pair]) -> None:
    for line in sorted(" | ".join(sorted(f"{alias.name} <{alias.email}>" for alias in pair)) for pair in pairs):
        print(f"  {label}  {line}")


def listed_aliases(mapped: dict[Alias, Signature], people: dict[Alias, frozenset[Alias]]) -> set[Alias]:
    corrected = (alias for alias, proper in mapped.items() if proper != Signature(alias.name, alias.email))
    return {each for alias in corrected for each in people[alias]}


def measure(clone: Path, *, mistakes: bool) -> None:
    mapped = read_authors(clone)
    aliases = list(mapped)
    grouped, people = group_aliases(aliases, {}), true_people(mapped)
    listed = listed_aliases(mapped, people)
    true = pairs_sharing(people.__getitem__, aliases)
    same_name = pairs_sharing(lambda alias: mapped[alias].name.casefold(), aliases)
    found = pairs_sharing(lambda alias: grouped[alias.id].person_id, aliases)
    baseline = pairs_sharing(lambda alias: alias.email.lower(), aliases)
    seconds = min(repeat(lambda: group_aliases(aliases, {}), number=1, repeat=5))

    def among_listed(pairs: set[Pair]) -> set[Pair]:
        return {pair for pair in pairs if pair <= listed}

    print(f"{clone}: {len(aliases)} aliases, {len(true)} true pairs, grouped in {seconds * 1000:.0f} ms")
    print(f"  {'truth':12}  {'name or address':32}{'name':32}listed")
    for method, pairs in (("address only", baseline), ("commitcard", found)):
        scores = score(pairs, true), score(pairs, same_name), score(among_listed(pairs), among_listed(true))
        print(f"  {method:12}  {'   '.join(scores)}")
    if mistakes:
        list_pairs("wrong", found - true)
        list_pairs("missed", true - found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--mistakes", action="store_true", help="list the wrong and the missed pairs")
    arguments = parser.parse_args()
    for clone in arguments.clones:
        measure(clone, mistakes=arguments.mistakes)


if __name__ == "__main__":
    main()
