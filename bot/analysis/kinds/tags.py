"""Kinds that people declared: in a subject's tags, its gitmoji, or a pull request's labels."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.analysis.messages import Subject
from bot.records import Classification, Kind

_TAG_WORDS = {
    Kind.FEATURE: "feat feats feature features featrue newfeature enh enhancement add added new 功能 新增 新功能 特性",
    Kind.BUG: "fix fixes fixed bug bugs bugfix bugfixes bugfixed fixbug bufix hotfix quickfix 修复 修正",
    Kind.PERFORMANCE: "perf performance speedup 性能 性能优化",
    Kind.REFACTOR: "refactor refactoring refactored refact refac cleanup 重构",
    Kind.DOCS: "doc docs documentation readme 文档",
    Kind.TEST: "test tests testing tst ut unittest unittests e2e 测试",
    Kind.CI: "ci cicd",
    Kind.BUILD: "build bld deps dependencies dependency packaging 构建",
    Kind.STYLE: "style sty lint formatting",
    Kind.CHORE: "chore chores release rel housekeeping",
    Kind.REVERT: "revert rev 回滚",
}
_KIND_OF_WORD = {word: kind for kind, words in _TAG_WORDS.items() for word in words.split()}

_GITMOJI = {
    Kind.FEATURE: "✨ :sparkles:",
    Kind.BUG: "🐛 :bug: 🚑 :ambulance: 🩹 :adhesive_bandage: 🔒 :lock:",
    Kind.PERFORMANCE: "⚡ :zap: 🐎 :racehorse:",
    Kind.REFACTOR: "♻ :recycle: 🚚 :truck: ⚰ :coffin: 🔥 :fire:",
    Kind.DOCS: "📝 :memo: 📚 :books: 📖 :book: :pencil:",
    Kind.TEST: "✅ :white_check_mark: 🧪 :test_tube:",
    Kind.CI: "👷 :construction_worker: 💚 :green_heart:",
    Kind.BUILD: "⬆ :arrow_up: ⬇ :arrow_down: 📌 :pushpin: ➕ :heavy_plus_sign: ➖ :heavy_minus_sign: 📦 :package:",
    Kind.STYLE: "🎨 :art: 🚨 :rotating_light:",
    Kind.CHORE: "🔧 :wrench: 🔖 :bookmark: 🙈 :see_no_evil:",
    Kind.REVERT: "⏪ :rewind:",
}
_KIND_OF_EMOJI = {emoji: kind for kind, emojis in _GITMOJI.items() for emoji in emojis.split()}
# A pull request that was given no title is named after its branch: "Feature/dark mode".
_BRANCH_PREFIX = re.compile(r"^(feat(?:ure)?|(?:bug|hot)?fix|chore)/", re.IGNORECASE)
_EMOJI = re.compile(r":[a-z_]+:|.")

# `[CI][Bugfix]` says where and what. These say what, so they win whatever the order.
_INTENTS = frozenset({Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE, Kind.REFACTOR, Kind.REVERT})
_LABEL_NAMESPACE = re.compile(
    r"^(?:type|kind|category|changelog|release[- ]notes?|pr|[ct])\s*[:/-]\s*|^\d+\s*-\s*", re.IGNORECASE
)
_PROGRESS_LABELS = frozenset({"new", "fixed", "release", "testing"})
# Labelling bots put these on any pull request that touches such a file, among others.
_AREA_LABELS = frozenset({Kind.DOCS, Kind.TEST, Kind.CI, Kind.BUILD})


@lru_cache(4096)
def tagged_kind(word: str) -> Kind | None:
    """Return the kind that a tag names, or None for an area such as `scheduler` or a catch-all such as `Misc`."""
    # In `CI/Build` and `docs/api` the first part says what changed.
    first = re.split(r"[/+|]", word.lower(), maxsplit=1)[0]
    return _KIND_OF_WORD.get("".join(filter(str.isalnum, first)))


def declared_in_subject(line: str, subject: Subject) -> Classification | None:
    brackets = sorted(subject.brackets, key=lambda tag: tagged_kind(tag) not in _INTENTS)
    # Some write `parser(fix):` for `fix(parser):`.
    scopes = [scope for scope in subject.scopes if scope.lower() in {"feat", "fix"}]
    for tag in (*subject.prefixes, *brackets, *scopes, *_BRANCH_PREFIX.findall(subject.statement)):
        if kind := tagged_kind(tag):
            return Classification(kind, f"tagged “{tag}”")
    if (emoji := _EMOJI.match(line)) and emoji[0] in _KIND_OF_EMOJI:
        return Classification(_KIND_OF_EMOJI[emoji[0]], f"tagged {emoji[0]}")
    return None


def declared_in_labels(labels: Iterable[str], *, code_changed: bool) -> Classification | None:
    """Return the kind on which a pull request's labels agree."""
    declared = {
        kind: label
        for label in labels
        if label.lower() not in _PROGRESS_LABELS
        and (kind := tagged_kind(_LABEL_NAMESPACE.sub("", label)))
        and not (code_changed and kind in _AREA_LABELS)
    }
    kinds = declared.keys() & _INTENTS or declared.keys()
    if len(kinds) != 1:
        return None
    (kind,) = kinds
    return Classification(kind, f"labelled “{declared[kind]}”")
