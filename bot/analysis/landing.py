"""When each commit reached the default branch."""

from collections.abc import Container, Mapping
from datetime import datetime
from typing import NamedTuple

from bot.records import GraphNode

Graph = Mapping[str, GraphNode]
"""Commits by hash, parents before children. A parent that is absent had landed already."""


class Landing(NamedTuple):
    at: datetime
    merged_by: str | None = None


def mainline(graph: Graph, head: str) -> list[str]:
    """Return the first-parent chain, oldest first."""
    chain, sha = [], head
    while sha in graph:
        chain.append(sha)
        sha = next(iter(graph[sha].parents), "")
    return chain[::-1]


def continues_from(graph: Graph, head: str, previous_head: str) -> bool:
    """Whether the mainline only grew, so that no earlier commit has gone or landed at another time."""
    chain = mainline(graph, head)
    return graph[chain[0]].parents[:1] == (previous_head,) if chain else head == previous_head


def landings(graph: Graph, head: str) -> dict[str, Landing]:
    """Date each non-merge commit by the first-parent commit that brought it in. Oldest first."""
    position = {sha: index for index, sha in enumerate(graph)}
    landed: dict[str, Landing] = {}
    for step in mainline(graph, head):
        imported: set[str] = set()
        for sha in sorted(_brought_in(graph, step, landed), key=position.__getitem__):
            # History from an unrelated root was not waiting on a branch: it keeps its own dates.
            if imported.issuperset(graph[sha].parents):
                imported.add(sha)
            by_itself = sha == step or sha in imported
            landed[sha] = Landing(graph[sha].committed_at) if by_itself else Landing(graph[step].committed_at, step)
    return {sha: landing for sha, landing in landed.items() if len(graph[sha].parents) < 2}


def _brought_in(graph: Graph, step: str, landed: Container[str]) -> set[str]:
    found, frontier = {step}, [step]
    while frontier:
        for parent in graph[frontier.pop()].parents:
            if parent in graph and parent not in landed and parent not in found:
                found.add(parent)
                frontier.append(parent)
    return found
