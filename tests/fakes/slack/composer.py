"""What becomes of text on its way from a person's keyboard to the app."""

import re

PIECE = re.compile(
    r"(?P<picked><[@#][A-Z0-9]+(?:\|[^<>]*)?>)"  # chosen from the autocomplete, so already markup
    r"|(?P<url>https?://[^\s<>|]*[^\s<>|.,;:!?)])"
    r"|(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?<!\S)(?P<phone>\d{4}-\d\d-\d\d|\d{4}-\d{4})(?!\S)"
    r"|(?<!\S)(?P<name>[@#][\w-]+(?:\.[\w-]+)*)"
    r"|[&<>]"
)


def escape(slack, typed):
    """Escapes as Slack does for messages, and for commands with `should_escape: true`."""
    names = {f"@{user.name}": f"<@{user.id}>" for user in slack.users.values()}
    names |= {f"#{c.name}": f"<#{c.id}|{'' if c.private else c.name}>" for c in slack.channels.values()}
    names |= {f"@{group.handle}": f"<!subteam^{group.id}|@{group.handle}>" for group in slack.groups}

    def convert(piece):
        text = piece[0]
        match piece.lastgroup:
            case "picked":
                return text
            case "url":
                return f"<{_entities(text)}>"
            case "email":
                return f"<mailto:{text}|{text}>"
            case "phone":
                return f"<tel:{text.replace('-', '')}|{text}>"
            case "name":
                return names.get(text, text)
        return _entities(text)

    return PIECE.sub(convert, typed)


def _entities(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
