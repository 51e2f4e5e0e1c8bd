"""The cases that need no weighing."""

import re
from collections import Counter

from bot.analysis.files import Role
from bot.analysis.kinds.clues import SAYS_NOTHING, Clues, Quote
from bot.analysis.kinds.model import FILES
from bot.records import Kind, Verdict

# "Roll back the transaction on error" is no revert, so that verb needs its preposition.
_REVERT = re.compile(
    r"(?:partial(?:ly)? )?(?:revert(?:s|ed|ing)?|roll(?:ed)? ?back (?:of|to)|back(?:ed)? out)\b|回滚|回退",
    re.IGNORECASE,
)
_KIND_OF_ROLE = {
    Role.DOCS: Kind.DOCS,
    Role.TEST: Kind.TEST,
    Role.CI: Kind.CI,
    Role.BUILD: Kind.BUILD,
    Role.HOUSEKEEPING: Kind.CHORE,
}
_TELLING_CUES = (":fix", ":add", ":improve", ":docs", ":prose", ":tests", ":test", ":ci", ":build")
_RUNNABLE = frozenset({Role.CODE, Role.TEST, Role.EXAMPLE})


def reverting(statement: str) -> Verdict | None:
    verb = _REVERT.match(statement)
    return Verdict(Kind.REVERT, f"the subject starts with “{verb[0].lower()}”") if verb else None


def confined(roles: Counter[Role]) -> Verdict | None:
    """The kind of a commit whose files all have one role."""
    if len(roles) != 1:
        return None
    (role,) = roles
    return Verdict(_KIND_OF_ROLE[role], f"only {FILES[role]} changed") if role in _KIND_OF_ROLE else None


def silent(clues: Clues) -> Verdict | None:
    """A bare "wip" or "Update foo.py" gives nothing to weigh, though "fixes" does."""
    if SAYS_NOTHING not in clues or any(clue.endswith(_TELLING_CUES) for clue in clues):
        return None
    return Verdict(Kind.CHORE, "the message does not say what was done")


def new_capability(clues: Clues, roles: Counter[Role]) -> Verdict | None:
    """A new option or script is a feature, even where it serves testing or benchmarking."""
    added = [(clue.partition("+")[2], quote) for clue, quote in clues.items() if clue.startswith("add+")]
    if "add+fault" in clues or (roles and _RUNNABLE.isdisjoint(roles)):
        return None
    # The last noun is what was added: a "test script" is a script, and "flag tests" are tests.
    match added:
        case [*_, ("option", Quote(part, words))]:
            return Verdict(Kind.FEATURE, f"the {part} adds an option or tool (“{words}”)")
    return None
