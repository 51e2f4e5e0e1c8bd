"""Two small repositories whose every commit has a label, so that a right answer can be read off this page."""

from collections import Counter

from tests.fakes.history import ADA, BORIS, code

MAY = "May Chen <may@acme.test>"
MARK = "Mark Rossi <mark@acme.test>"
WILL = "Will Turner <will@acme.test>"
SAM_LEE = "Sam Lee <sam.lee@acme.test>"
SAM_PATEL = "Sam Patel <sam.patel@acme.test>"
ZOE = "Zoë Müller <7+zmuller@users.noreply.github.com>"
BOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"

# Label, author, day, message, path, lines added.
COMMITS = {
    "core": [
        ("a1", ADA, "2025-11-05", "feat: add paging (#1)", "src/api/paging.py", 40),
        ("a2", ADA, "2025-12-03", "fix: stop paging at the end (#2)", "src/api/paging.py", 4),
        ("a3", ADA, "2025-12-10", "feat: add a Redis cache (#3)", "src/cache/redis.py", 100),
        ("b1", BORIS, "2025-12-15", "fix: close cache connections (#4)", "src/cache/redis.py", 6),
        ("a4", ADA, "2025-12-20", "docs: explain the cache (#5)", "docs/cache.md", 10),
        ("a5", ADA, "2026-02-10", "fix: escape cursors (#6)", "src/api/paging.py", 3),
        ("a6", ADA, "2026-03-02", f"feat: add rate limiting (#7)\n\nCo-authored-by: {BORIS}", "src/api/limits.go", 60),
        ("b2", BORIS, "2026-03-05", "feat: add a Docker image (#8)", "docker/Dockerfile", 15),
        ("a7", ADA, "2026-03-12", "fix: count retries once (#9)", "src/api/limits.go", 2),
        ("a8", ADA, "2026-03-20", "test: cover paging (#10)", "tests/test_paging.py", 20),
        ("b3", BORIS, "2026-05-06", "ci: build the Docker image (#11)", ".github/workflows/image.yml", 12),
        ("m1", MAY, "2026-05-11", "feat: add billing exports (#12)", "src/billing/export.rs", 80),
        ("b4", BORIS, "2026-05-18", "fix: pin the Docker base (#13)", "docker/Dockerfile", 1),
        ("m2", MAY, "2026-06-02", "fix: round billing totals (#14)", "src/billing/export.rs", 5),
        ("k1", MARK, "2026-06-09", "test: mark slow tests (#15)", "tests/conftest.py", 7),
        ("bot", BOT, "2026-06-10", "chore: bump the Docker base (#16)", "docker/Dockerfile", 1),
    ],
    "web-app": [
        ("w1", WILL, "2026-01-14", "feat: add email templates (#21)", "src/email/welcome.ts", 50),
        ("a9", ADA, "2026-03-25", "feat: add a login form (#22)", "src/login.ts", 30),
        ("s1", SAM_LEE, "2026-04-01", "fix: mark the login form as busy (#23)", "src/login.ts", 3),
        ("w2", WILL, "2026-06-20", "fix: mark email links as safe (#24)", "src/email/welcome.ts", 2),
        ("s2", SAM_PATEL, "2026-06-25", "docs: describe login (#25)", "docs/login.md", 9),
        ("z1", ZOE, "2026-07-01", "perf: load fonts late (#26)", "src/fonts.css", 8),
    ],
}


async def track_acme(history, sync):
    """Tracks `acme/core` as private and `acme/web-app` as public. Returns each hash's label."""
    labels = {}
    for name, rows in COMMITS.items():
        repository, lengths, descriptions = history(name), Counter(), []
        for _, author, day, message, path, lines in rows:
            lengths[path] += lines
            files = {path: code(lengths[path], path.replace("/", "_"))}
            descriptions.append({"message": message, "files": files, "by": author, "at": f"{day}T12:00Z"})
        labels |= zip(repository.commits(descriptions), (row[0] for row in rows), strict=True)
        await sync(repository, f"acme/{name}", public=name == "web-app")
    return labels
