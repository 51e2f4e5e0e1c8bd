"""What Slack knows: people, channels, what was posted, and the time."""

import asyncio
import itertools
import json
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from . import reading
from .blocks import check_blocks, check_view
from .rules import walk
from .surfaces import Message


class SlackError(Exception):
    def __init__(self, error, **details):
        super().__init__(error, details)
        self.error = error
        self.details = details


class Refusal(NamedTuple):
    method: str
    error: str
    problems: list
    payload: dict


@dataclass(eq=False)
class Channel:
    id: str
    name: str
    members: list
    private: bool = False
    shared: bool = False
    bot_is_member: bool = True
    archived: bool = False
    pending_shared: bool = False
    direct: bool = False
    group_message: bool = False
    read_only: bool = False
    threads: bool = True

    @property
    def family(self):
        return "im" if self.direct else "mpim" if self.group_message else "groups" if self.private else "channels"

    def scope(self, access):
        return f"{self.family}:{access}"

    def to_json(self):
        if self.direct:
            return {"id": self.id, "is_im": True, "user": self.members[0].id, "is_archived": self.archived}
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": True,
            "is_im": False,
            "is_mpim": self.group_message,
            "is_private": self.private,
            "is_archived": self.archived,
            "is_member": self.bot_is_member,
            "is_shared": self.shared,
            "is_ext_shared": self.shared,
            "is_pending_ext_shared": self.pending_shared,
        }


@dataclass(eq=False)
class UserGroup:
    id: str
    handle: str
    members: list


class Workspace:
    team_id = "T0FAKE"
    enterprise_id = None
    app_id = "A0FAKE"
    bot_id = "B0FAKE"
    bot_user_id = "U0FAKEBOT"
    bot_token = "xoxb-fake"
    app_token = "xapp-fake"
    signing_secret = "fake-signing-secret"

    max_blocks_size = 11_000
    refuse_charts = False
    uploads_allowed = True
    page_size = 2  # far below any `limit`, so code that ignores the cursor misses something
    patience = 5  # seconds that a wait lasts by default

    def __init__(self, scopes, clock):
        self.scopes = set(scopes)
        self.scopes_used = set()
        self.calls = []
        self.refusals = []
        self.hazards = []
        self.users = {}
        self.channels = {}
        self.groups = []
        self.spent = defaultdict(list)
        self.posted = []
        self.views = []
        self.files = []
        self.uploads = {}
        self.turns = {}
        self._clock = clock
        self._skew = 0
        self._last_microsecond = 0
        self._serial = itertools.count(1)
        self._change = asyncio.Condition()

    @property
    def now(self):
        return self._clock() + self._skew

    def advance(self, seconds):
        self._skew += seconds

    def new_id(self, prefix):
        return f"{prefix}{next(self._serial):08d}"

    def new_ts(self):
        self._last_microsecond = max(self._last_microsecond + 1, int(self.now * 1_000_000))
        return "{}.{:06d}".format(*divmod(self._last_microsecond, 1_000_000))

    def add_group(self, handle, members):
        self.groups.append(UserGroup(self.new_id("S"), handle, list(members)))
        return self.groups[-1]

    # Channels and messages

    def add_channel(self, name, members=(), **traits):
        channel = Channel(self.new_id("D" if traits.get("direct") else "C"), name, list(members), **traits)
        self.channels[channel.id] = channel
        return channel

    def add_dm(self, *people):
        """A conversation between people, which the bot cannot see."""
        return self.add_channel("directmessage", people, direct=True, private=True, bot_is_member=False)

    def dm_with(self, user):
        """The bot's conversation with this person."""
        for channel in self.channels.values():
            if channel.direct and channel.bot_is_member and channel.members == [user]:
                return channel
        return self.add_channel("directmessage", [user], direct=True, private=True)

    def messages(self, channel=None):
        """Oldest first, with thread replies and ephemeral messages."""
        channel_id = getattr(channel, "id", channel)
        return [message for message in self.posted if channel_id in (None, message.channel)]

    def find_message(self, channel_id, ts):
        return next((message for message in self.messages(channel_id) if message.ts == ts), None)

    def post(self, channel_id, text, *, user=None, **content):
        """Stores a message, by the bot unless `user` is given."""
        author = {"user": user} if user else {"user": self.bot_user_id, "bot_id": self.bot_id}
        message = Message(channel_id, self.new_ts(), text=text, **author, **content)
        self.posted.append(message)
        is_private = message.visible_to or self.channels[channel_id].direct
        if not is_private and any(node.get("type") == "usergroup" for node in walk(message.blocks)):
            self.hazards.append(f"live mention of a user group in {text!r}")
        return message

    # Judging what the app sends

    def require(self, scope):
        self.scopes_used.add(scope)
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self.scopes)))

    def spend(self, method, per_minute):
        self.spent[method] = [moment for moment in self.spent[method] if moment > self.now - 60]
        if len(self.spent[method]) >= per_minute:
            raise SlackError("ratelimited")
        self.spent[method].append(self.now)

    def refuse(self, method, error, problems, payload):
        self.refusals.append(Refusal(method, error, problems, payload))
        raise SlackError(error, response_metadata={"messages": problems})

    def accept_message(self, method, payload):
        """The text and blocks of a valid message."""
        text, blocks = payload.get("text"), payload.get("blocks") or []
        if problems := check_blocks(blocks):
            self.refuse(method, "invalid_blocks", problems, payload)
        self.refuse_charts_if_asked(blocks, "invalid_blocks")
        if (size := len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":")))) > self.max_blocks_size:
            self.refuse(method, "msg_blocks_too_long", [f"blocks: {size} characters serialized"], payload)
        # Slack lets blocks go without text, but then notifications and screen readers have nothing to say.
        if not isinstance(text, str) or not text.strip():
            self.refuse(method, "no_text", ["text is missing"], payload)
        self.hazards += reading.hazards([reading.as_mrkdwn(text), blocks])
        if is_true(payload.get("link_names")):
            self.hazards += [f"live {ping} in {text!r}" for ping in reading.BARE_BROADCAST.findall(text)]
        return {"text": text[:40_000], "blocks": blocks}

    def accept_view(self, method, view, kind):
        problems = check_view(view) or ([] if view["type"] == kind else [f"view: must be a {kind}"])
        if problems:
            self.refuse(method, "invalid_arguments", problems, view)
        self.refuse_charts_if_asked(view, "invalid_arguments")
        self.hazards += reading.hazards(view)
        return view

    def accept_thread(self, method, channel_id, payload):
        """The `thread_ts` of a payload, which must name a lasting message that is not itself a reply."""
        if (thread_ts := payload.get("thread_ts")) is None:
            return None
        if not self.channels[channel_id].threads:
            raise SlackError("restricted_action_non_threadable_channel")
        root = self.find_message(channel_id, thread_ts)
        if root is None or root.visible_to or root.thread_ts:
            self.refuse(method, "invalid_thread_ts", [f"{thread_ts!r} is not the root of a thread"], payload)
        return thread_ts

    def refuse_charts_if_asked(self, tree, error):
        # The test chose this fault and the app did nothing wrong, so it stays out of `refusals`.
        if self.refuse_charts and any(node.get("type") == "data_visualization" for node in walk(tree)):
            raise SlackError(error, response_metadata={"messages": ["unsupported type: data_visualization"]})

    # Waiting

    async def announce(self):
        async with self._change:
            self._change.notify_all()

    async def until(self, find, what, within=None):
        """Waits for `find()` to give something, asking again after each change."""
        try:
            async with asyncio.timeout(within or self.patience), self._change:
                return await self._change.wait_for(find)
        except TimeoutError:
            recent = [message.plain[:200] for message in self.posted[-3:]]
            refused = [refusal[:3] for refusal in self.refusals]
            raise AssertionError(f"Gave up waiting for {what}. Last messages: {recent}. Refused: {refused}") from None

    async def wait_for(self, predicate, within=None):
        return await self.until(lambda: next(filter(predicate, self.posted), None), "a matching message", within)

    async def wait_for_view(self, predicate=bool, within=None):
        return await self.until(lambda: next(filter(predicate, self.views), None), "a matching view", within)

    async def wait_for_file(self, predicate=bool, within=None):
        return await self.until(lambda: next(filter(predicate, self.files), None), "a matching file", within)


def is_true(argument):
    """The SDK sends booleans as JSON in bodies and as 1 or 0 in queries."""
    return argument in (True, "1", "true")
