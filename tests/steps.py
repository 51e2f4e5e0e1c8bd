"""One action in Slack, and the bot's first reply to it."""

import json

from tests.fakes.slack import Message
from tests.fakes.waiting import eventually


async def ask(user, words, channel=None):
    return await (await user.command(f"/profile {words}", channel)).reply()


async def click(user, message, label):
    return await (await user.click(message, label)).reply()


async def shared(user, message):
    """Shares a message, and returns what the channel gets."""
    before = len(user.slack.posted)
    await user.click(message, "Share to channel")
    return await user.slack.wait_for(lambda each: each in user.slack.posted[before:] and not each.visible_to)


async def thread_is_known(services, message):
    """Waits for a shared message's conversation, which is stored only once Slack has said what its `ts` is."""
    await eventually(lambda: services.conversations.recall(f"{message.channel}/{message.ts}"))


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
