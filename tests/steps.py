"""One action in Slack, and the bot's first reply to it."""

import json

from tests.fakes.slack import Message


async def ask(user, words, channel=None):
    return await (await user.command(f"/profile {words}", channel)).reply()


async def click(user, message, label):
    return await (await user.click(message, label)).reply()


async def click_forged(user, message, value):
    """Presses a button that the bot never drew."""
    button = {"type": "button", "action_id": "run-0", "text": {"type": "plain_text", "text": "Go"}, "value": value}
    blocks = [{"type": "actions", "elements": [button]}]
    forged = Message(message.channel, message.ts, message.user, "", blocks, visible_to=message.visible_to)
    return await click(user, forged, "Go")


def everything_sent(slack):
    files = [file.bytes.decode() for file in slack.files]
    return json.dumps([slack.calls, files], ensure_ascii=False, default=str)


async def choose(user, message, start_of_label):
    label = next(option for option in message.options if start_of_label in option)
    return await (await user.choose(message, label)).reply()
