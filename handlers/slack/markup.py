"""Recovers what a person typed from the markup in which Slack delivers it."""

import re

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def as_typed(text: str) -> str:
    """Mentions stay as `<@U123>` and `<#C123>`, since only their ids are certain."""
    return _TOKEN.sub(_unwrap, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrap(token: re.Match[str]) -> str:
    target, label = token.groups()
    if target.startswith(("@", "#")):
        return f"<{target}>"
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    # Slack links anything with a dot in it, such as the name `ada.io`, by putting a scheme in front.
    return label if label and target == f"http://{label}" else target.removeprefix("mailto:")
