"""Make text from commits and users safe to display."""

import re

# Terminal escapes, and the marks that reorder text on screen.
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Also one that was cut short with the text around it.
_ADDRESS = re.compile(r"(?<![\w.+\[\]-])[\w.+\[\]-]+@(?!\dx\.)(?:[\w.-]*(?=…)|(?:[\w-]+\.)+[A-Za-z]{2,}\b)")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text.replace("\t", " ").replace("\n", " "))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("(an address)", text) if "@" in text else text


def safe_url(url: str) -> str:
    """Percent-encode whatever would end a link early in Slack or Markdown."""
    return re.sub(r"[\s<>|()\\`]", lambda match: f"%{ord(match[0]):02X}", printable(url))
