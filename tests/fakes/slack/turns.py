"""What comes of a person's action: a Turn for a command, click or submission, and a Delivery for events."""

from collections import deque
from copy import deepcopy

from .surfaces import View
from .workspace import SlackError

RESPONSE_URL_USES = 5
RESPONSE_URL_SECONDS = 30 * 60
TRIGGER_SECONDS = 3


class Turn:
    """One interaction, with its own response_url and trigger_id."""

    def __init__(self, slack, user, channel=None, clicked=None):
        self.trigger_id = slack.new_id("trigger.")
        self.response_url = f"{slack.url}/respond/{self.trigger_id}" if channel else None
        self.ack = None
        self.replies = []
        self._slack = slack
        self._user = user
        self._channel = channel
        self._clicked = clicked
        self._started = slack.now
        self._uses_left = RESPONSE_URL_USES
        self._expired = False
        self._unseen = deque()
        self._modal = None
        slack.turns[self.trigger_id] = self

    async def reply(self, within=None):
        """The next message that this turn added or replaced, as it looked at that moment."""
        await self._slack.until(lambda: self._unseen, "a reply", within)
        return self._unseen.popleft()

    async def modal(self, within=None):
        """The modal opened with this turn's trigger_id."""
        return await self._slack.until(lambda: self._modal, "a modal", within)

    def expire(self):
        self._expired = True

    def open_modal(self, payload):
        if self._modal:
            raise SlackError("exchanged_trigger_id")
        if self._slack.now - self._started > TRIGGER_SECONDS:
            raise SlackError("expired_trigger_id")
        self._modal = View(self._slack.new_id("V"), self._user.id, payload)
        self._slack.views.append(self._modal)
        return self._modal

    def show_ack(self):
        """A command's ack may carry a message. It goes first, even if a post to the response_url overtook it."""
        if self.ack.get("text") or self.ack.get("blocks"):
            message = deepcopy(self._add("ack", self.ack))
            self.replies.insert(0, message)
            self._unseen.appendleft(message)

    def respond(self, payload):
        """A post to the response_url."""
        if self._expired or self._slack.now - self._started > RESPONSE_URL_SECONDS:
            raise SlackError("expired_url")
        if not self._uses_left:
            raise SlackError("used_url")
        self._uses_left -= 1
        if self._clicked and payload.get("delete_original"):
            self._slack.posted.remove(self._original())
            if not (payload.get("text") or payload.get("blocks")):
                return
            payload = payload | {"replace_original": False}
        # After a click, replacing is the default. A command has no message to replace.
        replacing = self._clicked and payload.get("replace_original", True)
        message = deepcopy(self._replace(payload) if replacing else self._add("response_url", payload))
        self.replies.append(message)
        self._unseen.append(message)

    def _original(self):
        if message := self._slack.find_message(self._clicked.channel, self._clicked.ts):
            return message
        raise SlackError("message_not_found")

    def _replace(self, payload):
        """Changes the content only: who can see a message is fixed for life."""
        content = self._slack.accept_message("response_url", payload)
        message = self._original()
        message.text, message.blocks = content["text"], content["blocks"]
        return message

    def _add(self, method, payload):
        slack, channel = self._slack, self._channel
        content = slack.accept_message(method, payload)
        if payload.get("response_type") != "in_channel":
            return slack.post(channel.id, **content, visible_to=self._user.id)
        return slack.post(channel.id, **content, thread_ts=slack.accept_thread(method, channel.id, payload))


class Delivery:
    """The events that one action raised, and the message it wrote, if any."""

    def __init__(self, slack, envelopes, message=None):
        self.envelopes = envelopes
        self.message = message
        self._slack = slack
        self._retries = 0
        self._seen_up_to = message and message.ts

    async def send(self):
        for envelope in self.envelopes:
            await self._slack.courier.deliver("events_api", envelope, retry=self._retries)

    async def retry(self):
        """Sends the same events again, with the same ids, as Slack does when it misses an ack."""
        self._retries += 1
        await self.send()

    async def reply(self, within=None):
        """The bot's next message in this conversation, in a thread or not."""
        message = await self._slack.wait_for(
            lambda m: m.bot_id and m.channel == self.message.channel and m.ts > self._seen_up_to, within
        )
        self._seen_up_to = message.ts
        return message
