"""The order in which evidence is heard."""

from collections import Counter
from collections.abc import Sequence

from bot.analysis.files import Role, role_of
from bot.analysis.kinds import rules
from bot.analysis.kinds.clues import Clues, clues_of, opening_kind
from bot.analysis.kinds.model import shipped_weights, weigh
from bot.analysis.kinds.tags import declared_in_labels, declared_in_subject
from bot.analysis.messages import parse_subject, split_message
from bot.records import Kind, Verdict

_LONGEST_SUBJECT = 300
_LONGEST_MESSAGE = 2000
_MOST_PATHS = 100


def classify(message: str, paths: Sequence[str], labels: Sequence[str] = ()) -> Verdict:
    """A commit's kind: by its author's tag, else its pull request's labels, else its message and paths."""
    found = examine(message, paths, labels)
    return found if isinstance(found, Verdict) else weigh(found, shipped_weights())


def examine(message: str, paths: Sequence[str], labels: Sequence[str] = ()) -> Verdict | Clues:
    """The verdict where a declaration or a rule gives one, and otherwise the clues to weigh."""
    line, body = split_message(message[:_LONGEST_MESSAGE])
    subject = parse_subject(line[:_LONGEST_SUBJECT])
    if verdict := declared_in_subject(line, subject) or rules.reverting(subject.statement):
        return verdict
    roles = _roles_of(paths)
    if verdict := declared_in_labels(labels, code_changed=Role.CODE in roles):
        return verdict
    clues = clues_of(subject, body, roles)
    return rules.new_capability(clues, roles) or rules.confined(roles) or rules.silent(clues) or clues


def speaks_for_itself(line: str, kind: Kind) -> bool:
    """Whether a subject's tag or first word would tell a reader that it is of this kind."""
    subject = parse_subject(line[:_LONGEST_SUBJECT])
    declared = declared_in_subject(line, subject)
    return (declared.kind if declared else opening_kind(subject.statement)) is kind


def _roles_of(paths: Sequence[str]) -> Counter[Role]:
    """Paths come sorted, so a huge commit is sampled evenly and not from its start."""
    return Counter(map(role_of, paths[:: len(paths) // _MOST_PATHS + 1]))
