"""Turn git's output into records."""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime

from bot.records import ExclusionReason, FileChange, GraphNode, RawCommit, Signature

# NUL is the one byte that no name, message or path can hold.
LOG_OPTIONS = ("-z", "--raw", "--no-abbrev", "--numstat", "--format=%H%x00%an%x00%ae%x00%at%x00%B")
GRAPH_OPTIONS = ("--timestamp", "--parents", "--topo-order", "--reverse")

_SUBMODULE_MODE = b"160000"
_MODES_END = len(b"\n:100644 100644")
_LAST_SECOND = 32_000_000_000  # A broken clock can write any date; this one is in the year 2984.


def decode(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def decode_path(raw: bytes) -> str:
    """Decode a path. Stray bytes are spelt out, so that two paths never become one."""
    return raw.decode(errors="backslashreplace")


def parse_graph(output: bytes) -> dict[str, GraphNode]:
    rows = (line.split() for line in output.decode().splitlines())
    return {sha: GraphNode(tuple(parents), _moment(seconds)) for seconds, sha, *parents in rows}


def parse_log(output: bytes) -> Iterator[RawCommit]:
    fields = deque(output.split(b"\0")[:-1])
    while fields:
        sha, name, email, seconds, message = (decode(fields.popleft()) for _ in range(5))
        submodules = _take_raw_entries(fields)
        changes = [_take_change(fields, is_submodule) for is_submodule in submodules]
        yield RawCommit(sha, Signature(name, email), _moment(seconds), message, changes)


def _take_raw_entries(fields: deque[bytes]) -> list[bool]:
    """Consume the raw entries, and return whether each file is a submodule, which the line counts do not show."""
    submodules = []
    while fields and fields[0].startswith((b":", b"\n:")):
        entry = fields.popleft()  # :old-mode new-mode old-hash new-hash status
        submodules.append(_SUBMODULE_MODE in entry[:_MODES_END])
        fields.popleft()
        if b"R" in entry:
            fields.popleft()
    return submodules


def _take_change(fields: deque[bytes], is_submodule: bool) -> FileChange:
    added, deleted, path = fields.popleft().split(b"\t", 2)
    moved_from = None
    if not path:
        moved_from, path = decode_path(fields.popleft()), fields.popleft()
    if is_submodule or added == b"-":
        return FileChange(
            decode_path(path),
            0,
            0,
            ExclusionReason.SUBMODULE if is_submodule else ExclusionReason.BINARY,
            None,
            moved_from,
        )
    return FileChange(decode_path(path), int(added), int(deleted), None, None, moved_from)


def _moment(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds), _LAST_SECOND) if seconds.isdigit() else 0, UTC)
