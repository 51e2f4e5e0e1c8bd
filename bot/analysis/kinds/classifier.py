"""Classify a commit: tags, then labels, then rules, then the linear model that `scripts/train_kinds.py` trains."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import exp

from bot.analysis.files import Role, role_of
from bot.analysis.files.languages import is_code, language_of
from bot.analysis.kinds.features import SAYS_NOTHING, Features, Position, Quote, extract_features, opening_kind
from bot.analysis.kinds.tags import declared_in_labels, declared_in_subject
from bot.analysis.messages import parse_subject, split_message, whole_subject
from bot.records import Classification, Kind
from config.vocabulary import pattern
from config.vocabulary.verbs import ADDED, FIXED

_MAX_SUBJECT_LENGTH = 300
_MAX_MESSAGE_LENGTH = 2000
_MAX_PATHS = 100
_CACHED_SUBJECTS = 4096

# "Roll back the transaction on error" is no revert, so that verb needs its preposition.
_REVERT = re.compile(
    r"(?:partial(?:ly)? )?(?:revert(?:s|ed|ing)?|roll(?:ed)? ?back (?:of|to)|back(?:ed)? out)\b|回滚|回退",
    re.IGNORECASE,
)
_FORMATTER = (
    r"(?:black|isort|ruff|yapf|autopep8|pyupgrade|prettier|biome|dprint|gofmt|gofumpt|goimports|go fmt"
    r"|rustfmt|cargo fmt|clang-format|swiftformat|ktlint|spotless|scalafmt|terraform fmt"
    r"|(?:auto-? ?|code )?format(?:ter|ting)|pre-commit)"
)
_FORMATTER_RUN = re.compile(
    rf"(?:(?:re-?)?(?:appl(?:y|ied)|r[au]n(?:ning)?) (?:the |latest |new )*`?{_FORMATTER}`?"
    r"(?: format\w*| fixes| --\w+)?"
    rf"(?:$|,| (?:and|on|to|over|across|again|everywhere)\b)"
    rf"|(?:re-?|auto-? ?)?format(?:ted)? (?:[\w./]+ ){{0,4}}(?:with|using|via) `?{_FORMATTER}\b"
    r"|(?:blacken|reformat(?:ted)?(?: (?:the|all))?(?: (?:code|codebase|files|everything|sources?))?$))",
    re.IGNORECASE,
)
_VERSION = r"(?:version |v\.? ?)?\d+(?:\.\d+)+[\w.+-]*"
_RELEASE = re.compile(
    rf"(?:(?:prepare|preparing|prep|cut|tag|create|make|publish|new|add)(?: for)?(?: the| a)?(?: new| next)? )?"
    rf"(?:(?:pre-?)?releas(?:e|ed|ing)(?: notes)?(?: of| for)?:? {_VERSION}|{_VERSION}(?: release(?: notes)?)?)"
    rf"|(?:prepare|preparing|cut|publish|new)(?: for)?(?: the| a)?(?: new| next)? release"
    rf"|(?:(?:bump|update) (?:the )?version to |(?:更新|升级|修改)版本号?[至到为]? ?){_VERSION}",
    re.IGNORECASE,
)
_BLOG_POST = re.compile(r"\bblog(?: ?post| article| entry)?\b", re.IGNORECASE)
_BLOG_PATH = re.compile(r"(?:^|/)(?:_posts|blog)/")
# A fix comes first: "fixed an error when adding".
_OTHER_LANGUAGES = (
    (Kind.BUG, pattern(FIXED)),
    (Kind.FEATURE, pattern(ADDED)),
)
_KIND_OF_ROLE = {
    Role.DOCS: Kind.DOCS,
    Role.TEST: Kind.TEST,
    Role.CI: Kind.CI,
    Role.BUILD: Kind.BUILD,
    Role.HOUSEKEEPING: Kind.CHORE,
}
_DECISIVE_CUES = (":fix", ":add", ":improve", ":docs", ":prose", ":tests", ":test", ":ci", ":build")
_RUNNABLE = frozenset({Role.CODE, Role.TEST, Role.EXAMPLE})

# A revert is recognised by rule, never guessed.
PREDICTED_KINDS = tuple(kind for kind in Kind if kind is not Kind.REVERT)
BASE_RATE = "base-rate"
_CHANCE_TO_GUESS_A_BUG = 0.6

# For each feature, its weight for each of KINDS, in hundredths of a log odd.
Weights = Mapping[str, Sequence[int]]

_ROLE_NOUNS = {
    Role.DOCS: "documentation",
    Role.TEST: "tests",
    Role.CI: "CI files",
    Role.BUILD: "build files",
    Role.HOUSEKEEPING: "project settings",
}


def classify(message: str, paths: Sequence[str], labels: Sequence[str] = ()) -> Classification:
    """Classify a commit: by its author's tag, else its pull request's labels, else its message and paths."""
    found = apply_rules(message, paths, labels)
    return found if isinstance(found, Classification) else predict(found, shipped_weights())


def apply_rules(message: str, paths: Sequence[str], labels: Sequence[str] = ()) -> Classification | Features:
    """Return the classification where a declaration or a rule gives one, and otherwise the features to weigh."""
    line, body = split_message(message[:_MAX_MESSAGE_LENGTH])
    line = whole_subject(line, body)
    subject = parse_subject(line[:_MAX_SUBJECT_LENGTH])
    declared = declared_in_subject(line, subject) or _revert_rule(subject.statement)
    # Projects with only `feat` and `fix` to choose from tag their routine work as a feature.
    if declared and declared.kind is not Kind.FEATURE:
        return declared
    if classification := _routine_rule(subject.statement, paths) or declared:
        return classification
    roles = _roles_of(paths)
    if classification := declared_in_labels(labels, code_changed=Role.CODE in roles):
        return classification
    features = extract_features(subject, body, roles)
    return (
        _new_option_rule(features, roles)
        or _single_role_rule(roles)
        or _other_language_rule(subject.statement)
        or _vague_message_rule(features)
        or _documented_feature_rule(features, roles)
        or features
    )


@lru_cache(_CACHED_SUBJECTS)
def stated_kind(line: str) -> Kind | None:
    """Return the kind that a subject's tag or first word tells a reader, if any."""
    statement = parse_subject(line[:_MAX_SUBJECT_LENGTH]).statement
    ruled = _revert_rule(statement) or _routine_rule(statement, ())
    return ruled.kind if ruled else tagged_subject_kind(line) or opening_kind(statement)


@lru_cache(_CACHED_SUBJECTS)
def tagged_subject_kind(line: str) -> Kind | None:
    declared = declared_in_subject(line, parse_subject(line[:_MAX_SUBJECT_LENGTH]))
    return declared.kind if declared else None


def _roles_of(paths: Sequence[str]) -> Counter[Role]:
    """Count the files' roles. Paths come sorted, so a huge commit is sampled evenly and not from its start."""
    return Counter(map(role_of, paths[:: len(paths) // _MAX_PATHS + 1]))


def _revert_rule(statement: str) -> Classification | None:
    verb = _REVERT.match(statement)
    return Classification(Kind.REVERT, f"the subject starts with “{verb[0].lower()}”") if verb else None


def _routine_rule(statement: str, paths: Sequence[str]) -> Classification | None:
    """Classify a formatter's run, a release or a blog post."""
    if _FORMATTER_RUN.match(statement):
        return Classification(Kind.STYLE, "the subject says that a formatter was run")
    if _RELEASE.fullmatch(statement):
        return Classification(Kind.CHORE, "the subject names a release")
    is_post = _BLOG_POST.search(statement) or (paths and all(map(_BLOG_PATH.search, paths)))
    if is_post and paths and not any(role_of(path) is Role.CODE and is_code(language_of(path, {})) for path in paths):
        return Classification(Kind.DOCS, "it is a blog post")
    return None


def _other_language_rule(statement: str) -> Classification | None:
    """Classify a plain "fixed" or "added" in a language other than English and Chinese."""
    for kind, verbs in _OTHER_LANGUAGES:
        if verb := verbs.search(statement):
            return Classification(kind, f"the subject says “{verb[0].strip().lower()}”")
    return None


def _documented_feature_rule(features: Features, roles: Counter[Role]) -> Classification | None:
    """Classify new code as a feature, however many pages of documentation come with it."""
    opening = features.get("opening:add") or features.get("opening:implement")
    if not opening or "most:docs" not in features or Role.CODE not in roles:
        return None
    others = (quote for name, quote in features.items() if quote and not name.startswith(Position.BODY))
    if any(quote.suggests is not Kind.FEATURE for quote in others):
        return None
    return Classification(Kind.FEATURE, f"the {opening.part} starts with “{opening.words.lower()}”, and code changed")


def _single_role_rule(roles: Counter[Role]) -> Classification | None:
    """Return the kind of a commit whose files all have one role."""
    if len(roles) != 1:
        return None
    (role,) = roles
    return Classification(_KIND_OF_ROLE[role], f"only {_ROLE_NOUNS[role]} changed") if role in _KIND_OF_ROLE else None


def _vague_message_rule(features: Features) -> Classification | None:
    """Classify a message that says nothing, such as "wip" or "Update foo.py", as a chore."""
    if SAYS_NOTHING not in features or any(feature.endswith(_DECISIVE_CUES) for feature in features):
        return None
    return Classification(Kind.CHORE, "the message does not say what was done")


def _new_option_rule(features: Features, roles: Counter[Role]) -> Classification | None:
    """Classify a new option or script as a feature, even where it serves testing or benchmarking."""
    added = [(feature.partition("+")[2], quote) for feature, quote in features.items() if feature.startswith("add+")]
    if "add+fault" in features or (roles and _RUNNABLE.isdisjoint(roles)):
        return None
    # The last noun is what was added: a "test script" is a script, and "flag tests" are tests.
    match added:
        case [*_, ("option", Quote(part, words))]:
            return Classification(Kind.FEATURE, f"the {part} adds an option or tool (“{words}”)")
    return None


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files("config.vocabulary").joinpath("kinds.json").read_bytes())["weights"]
    return weights


def predict(features: Features, weights: Weights) -> Classification:
    """Predict the likeliest kind for which there is something to show, unless the likeliest of all may be guessed."""
    known = {feature: weights[feature] for feature in features if feature in weights}
    scores = list(map(sum, zip(weights[BASE_RATE], *known.values(), strict=True)))
    ranking = [kind for _, kind in sorted(zip(scores, PREDICTED_KINDS, strict=True), reverse=True)]
    for kind in ranking:
        if reason := _reason_for(kind, known, features):
            return Classification(kind, reason)
        if kind is Kind.REFACTOR or (kind is ranking[0] and _may_guess(kind, scores, known)):
            break
    return Classification(kind, "a guess from the wording")


def _may_guess(likeliest: Kind, scores: Sequence[int], known: Weights) -> bool:
    """Whether a kind may be given with no word or path to show for it.

    Features are often named without a verb ("Dark mode"). Fixes usually say so, and need better odds.
    """
    if likeliest is Kind.BUG:
        best = max(scores)
        chance = 1 / sum(exp((score - best) / 100) for score in scores)
        # With no word that the model knows, the odds would be those of any change to as many files.
        return chance > _CHANCE_TO_GUESS_A_BUG and any(feature.startswith("word=") for feature in known)
    return likeliest is Kind.FEATURE


def _reason_for(kind: Kind, known: Weights, features: Features) -> str | None:
    """Return the strongest feature that a reader, too, would take as a sign of this kind."""
    at = PREDICTED_KINDS.index(kind)
    signs = [feature for feature in known if (quote := features[feature]) and quote.suggests is kind]
    signs += [feature for feature in (f"most:{kind}", f"no-code:{kind}") if feature in known]
    if not signs:
        return None
    strongest = max(signs, key=lambda feature: known[feature][at])
    if quote := features[strongest]:
        verb = "starts with" if strongest.startswith(Position.OPENING) else "mentions"
        return f"the {quote.part} {verb} “{quote.words.lower()}”"
    touched = _ROLE_NOUNS[Role(kind)]
    return f"mostly {touched} changed" if strongest.startswith("most:") else f"{touched} changed, and no code"
