"""Decides what kind of work a commit is, and says why."""

import re
from collections.abc import Sequence

from bot.analysis.files import Role, role_of
from bot.analysis.kinds.tags import declared_in_labels, declared_in_subject, tagged_kind
from bot.analysis.kinds.vague import is_vague
from bot.analysis.messages import body_points, parse_subject, split_message
from bot.records import Kind, Verdict

__all__ = ["VERSION", "classify", "is_vague", "tagged_kind"]

# Raise this when a rule or a weight changes, so that stored kinds are derived again.
VERSION = 1

_ONLY = {
    Role.DOCS: Verdict(Kind.DOCS, "only documentation changed"),
    Role.TEST: Verdict(Kind.TEST, "only tests changed"),
    Role.CI: Verdict(Kind.CI, "only CI files changed"),
    Role.BUILD: Verdict(Kind.BUILD, "only build files changed"),
}
_OPENINGS = {
    Kind.REVERT: "revert",
    Kind.BUG: "fix|fixe[sd]|correct|avoid|prevent|resolve",
    Kind.FEATURE: "add|adds|added|support|implement|introduce|enable|allow",
    Kind.PERFORMANCE: "optimi[sz]e|speed",
    Kind.REFACTOR: "refactor|rename|move|remove|simplify|clean",
}


def classify(message: str, paths: Sequence[str], labels: Sequence[str] = ()) -> Verdict:
    line, body = split_message(message[:4000])
    subject = parse_subject(line)
    roles = {role_of(path) for path in paths[:200]}
    if verdict := declared_in_subject(line, subject) or declared_in_labels(labels, code_changed=Role.CODE in roles):
        return verdict
    if len(roles) == 1 and (verdict := _ONLY.get(roles.pop())):
        return verdict
    points = body_points(body) if is_vague(subject.statement) else []
    for place, text in [*(("body", point) for point in points), ("subject", subject.statement)]:
        for kind, verbs in _OPENINGS.items():
            if verb := re.match(rf"(?:{verbs})\b", text.lower()):
                return Verdict(kind, f"the {place} starts with “{verb[0]}”")
    return Verdict(Kind.CHORE, "nothing shows another kind")
