"""What a reader gets from a payload: its words, its links, and the pings nobody meant to send."""

import re

from .rules import walk

MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
STYLING = re.compile(r"(?<!\w)([*_~`])(?=\S)(.+?)(?<=\S)\1(?!\w)")
MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\(([^)\s]+)\)")
BROADCAST = re.compile(r"<!(?:channel|here|everyone|subteam)\b[^>]*>?")
BARE_BROADCAST = re.compile(r"(?<!\w)@(?:channel|here|everyone)\b")


def as_mrkdwn(text):
    """Top-level text is read like a mrkdwn object in which bare mentions stay inert."""
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def lines(node):
    """The visible text, a line for each piece. Mentions stay as `<@U1>`, which tests can match by id."""
    match node:
        case list():
            for item in node:
                yield from lines(item)
        case {"type": "mrkdwn", "text": text}:
            yield _render(text)
        case {"type": "markdown", "text": text}:
            yield MARKDOWN_LINK.sub(r"\1", text)
        case {"type": "plain_text" | "raw_text" | "raw_number", "text": text}:
            yield text
        case {"type": "rich_text_section" | "rich_text_quote" | "rich_text_preformatted", "elements": spans}:
            yield "".join(map(_span, spans))
        case {"type": "table" | "data_table", "rows": rows}:
            yield from (" | ".join(lines(row)) for row in rows)
        case {"type": "data_visualization", "title": title, "chart": chart}:
            yield title
            for part in walk(chart):
                if "name" in part:
                    yield part["name"]
                elif "label" in part:
                    yield f"{part['label']}: {part['value']}"
        case {"type": "static_select"}:  # closed, it shows only its current value
            yield from lines(node.get("initial_option") or node.get("placeholder"))
        case {"type": "overflow"}:
            pass
        case dict():
            yield from lines([value for key, value in node.items() if key != "confirm"])


def links(tree):
    for node in walk(tree):
        match node:
            case {"type": "mrkdwn", "text": text}:
                yield from (_unescape(target) for target, _ in MARKUP.findall(text) if target[0] not in "@#!")
            case {"type": "markdown", "text": text}:
                yield from (target for _, target in MARKDOWN_LINK.findall(text))
            case {"url": target}:
                yield target


def hazards(tree):
    """What Slack accepts, but which lets untrusted text notify a crowd."""
    for node in walk(tree):
        match node:
            case {"type": "mrkdwn" | "markdown" as kind, "text": text}:
                if kind == "mrkdwn" and node.get("verbatim") is not True:
                    yield f"mrkdwn without verbatim: {text!r}"
                yield from (f"live {ping} in {text!r}" for ping in BROADCAST.findall(text))
            case {"type": "broadcast"}:
                yield f"live mention: {node}"


def _span(span):
    match span:
        case {"text": text} | {"type": "link", "url": text} | {"fallback": text} | {"format": text}:
            return text
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"user_id": user}:
            return f"<@{user}>"
        case {"channel_id": channel}:
            return f"<#{channel}>"
    return f"@{span.get('range') or span['usergroup_id']}"


def _render(mrkdwn):
    def shown(markup):
        target, label = markup.groups()
        return markup[0] if target[0] in "@#" else label or target

    return _unescape(STYLING.sub(r"\2", MARKUP.sub(shown, mrkdwn)))


def _unescape(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
