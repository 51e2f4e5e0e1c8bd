"""What one commit of each kind is called, and several."""

from bot.records import Kind

NOUNS = {
    Kind.FEATURE: ("feature", "features"),
    Kind.BUG: ("fix", "fixes"),
    Kind.PERFORMANCE: ("performance change", "performance changes"),
    Kind.REFACTOR: ("refactoring", "refactorings"),
    Kind.DOCS: ("documentation change", "documentation changes"),
    Kind.TEST: ("test change", "test changes"),
    Kind.CI: ("CI change", "CI changes"),
    Kind.BUILD: ("build change", "build changes"),
    Kind.STYLE: ("style change", "style changes"),
    Kind.CHORE: ("chore", "chores"),
    Kind.REVERT: ("revert", "reverts"),
}
