"""The speed targets, each measured beside its baseline. docs/performance.md describes them."""
