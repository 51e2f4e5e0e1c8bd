"""The repositories that the store in `stores/` was synced from. Their hashes are the same on every run."""

from tests.fakes.history import BORIS, code

BORIS_AT_HOME = "nightowl <owl@home.test>"
HIDDEN = "Hildegard Vantongeren <hildegard@acme.test>"
ERASED = "Quentin Zabriskie <quentin@acme.test>"


def write_history(history):
    """Return acme/core, which is public, and acme/secret."""
    core, secret = history("core"), history("secret")
    core.paging = core.commit("feat: add paging (#1)", {"src/pages.py": code(9)}, at="2026-02-10T12:00Z")
    core.commit("fix: stop paging at the end", {"src/pages.py": code(12)})
    core.corrected = core.commit(f"feat: add sorting\n\nCo-authored-by: {ERASED}", {"src/sort.py": code(4, "key")})
    core.commit("feat: add filters", by=BORIS)
    core.commit("fix: keep filters on reload", by=BORIS_AT_HOME)
    core.commit("feat: add whisper mode", by=HIDDEN)
    core.commit("feat: add the nightjar engine", by=ERASED)
    secret.commit("feat: add the takeover plan", at="2026-04-10T12:00Z")
    return core, secret
