"""A person, and what they can do. Anything Slack's client would not let them do fails the test."""

from dataclasses import dataclass, field

from .composer import escape
from .elements import options_of
from .forms import fill_in
from .surfaces import View
from .turns import Delivery, Turn

EVENT_SCOPES = {
    "app_home_opened": None,
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
    "message.mpim": "mpim:history",
    "subteam_members_changed": "usergroups:read",
}


@dataclass(eq=False)
class User:
    slack: object = field(repr=False)
    id: str
    name: str
    admin: bool = False
    guest: bool = False
    external: bool = False
    email: str | None = None
    real_name: str | None = None
    deleted: bool = False
    workspaces: tuple | None = None  # on Enterprise Grid: theirs, of which `team_id` names only the first

    @property
    def team_id(self):
        return "T0OUTSIDE" if self.external else self.workspaces[0] if self.workspaces else self.slack.team_id

    @property
    def home(self):
        """The Home tab last published for this person."""
        return next((view for view in self.slack.views if view.type == "home" and view.user == self.id), None)

    def to_json(self):
        real_name = self.real_name or self.name.title()
        email_is_visible = self.email and not self.external and "users:read.email" in self.slack.scopes
        email = {"email": self.email} if email_is_visible else {}
        grid = {"enterprise_id": self.slack.enterprise_id, "teams": self.workspaces}
        # Outsiders are not marked `is_stranger`: those who share a channel with the bot differ only by team.
        return {
            "id": self.id,
            "team_id": self.team_id,
            "name": self.name,
            "real_name": real_name,
            "deleted": self.deleted,
            "is_admin": self.admin,
            "is_owner": False,
            "is_bot": False,
            "is_restricted": self.guest,
            "is_ultra_restricted": False,
            "tz": "UTC",
            "profile": {"display_name": self.name, "real_name": real_name} | email,
        } | ({"enterprise_user": grid} if self.workspaces else {})

    # Interactions

    async def command(self, line, channel=None, *, raw=False):
        """Runs a slash command, by default in the bot's DM. `raw` sends the text unescaped."""
        slack = self.slack
        channel = channel or slack.dm_with(self)
        assert not self.external, "People from another workspace cannot run the app's commands"
        assert "commands" in slack.scopes, "The app has no commands without the commands scope"
        self._enter(channel)
        command, _, text = line.partition(" ")
        turn = Turn(slack, self, channel)
        payload = {
            "command": command,
            "text": text if raw else escape(slack, text),
            "api_app_id": slack.app_id,
            "team_id": slack.team_id,
            "channel_id": channel.id,
            "channel_name": "privategroup" if channel.private and not channel.direct else channel.name,
            "user_id": self.id,
            "user_name": self.name,
            "is_enterprise_install": "false",
            "response_url": turn.response_url,
            "trigger_id": turn.trigger_id,
        }
        turn.ack = await slack.courier.deliver("slash_commands", payload)
        turn.show_ack()
        await slack.announce()
        return turn

    async def click(self, surface, label):
        """Presses a button on a message or a view."""
        for block_id, control in surface.controls():
            if control["type"] == "button" and control["text"]["text"] == label:
                details = {key: control[key] for key in ("text", "value", "url", "style") if key in control}
                return await self._act(surface, block_id, control, details)
            for thumb in (control[key] for key in ("positive_button", "negative_button") if key in control):
                if thumb["text"]["text"] == label:
                    return await self._act(surface, block_id, control, thumb)
        raise AssertionError(f"No button {label!r} among {surface.buttons}")

    async def choose(self, surface, label):
        """Picks from a select or an overflow menu."""
        for block_id, control in surface.controls():
            for option in options_of(control):
                if option["text"]["text"] == label:
                    return await self._act(surface, block_id, control, {"selected_option": option})
        raise AssertionError(f"No option {label!r} among {surface.options}")

    async def submit(self, view, answers=None):
        """Submits a modal. It closes unless the ack reports errors or updates it."""
        assert view.user == self.id, "That modal is someone else's"
        assert not view.closed, "That modal is closed"
        assert "submit" in view.payload, "That modal has no submit button"
        values = fill_in(view, answers or {})
        turn = Turn(self.slack, self)
        await self._interact(turn, "view_submission", view=view.to_json() | {"state": {"values": values}})
        match turn.ack:
            case {"response_action": "errors", "errors": errors}:
                assert errors.keys() <= values.keys(), f"Errors must name input blocks: {errors}"
            case {"response_action": "update", "view": payload}:
                view.show(self.slack.accept_view("ack", payload, "modal"))
            case {"response_action": "push", "view": payload}:
                turn.open_modal(self.slack.accept_view("ack", payload, "modal"))
            case _:
                view.closed = True
        await self.slack.announce()
        return turn

    async def _act(self, surface, block_id, control, details):
        action = {"type": control["type"], "block_id": block_id, "action_id": control["action_id"]} | details
        turn, context = self._on_view(surface) if isinstance(surface, View) else self._on_message(surface)
        await self._interact(turn, "block_actions", actions=[action | {"action_ts": self.slack.new_ts()}], **context)
        return turn

    def _on_view(self, view):
        assert view.user == self.id, "That view is someone else's"
        assert not view.closed, "That modal is closed"
        return Turn(self.slack, self), {"container": {"type": "view", "view_id": view.id}, "view": view.to_json()}

    def _on_message(self, message):
        assert message.visible_to in (None, self.id), f"{self.name} cannot see that message"
        channel = self.slack.channels[message.channel]
        self._enter(channel)
        turn = Turn(self.slack, self, channel, clicked=message)
        ephemeral = message.visible_to is not None
        container = {"type": "message", "message_ts": message.ts, "channel_id": channel.id, "is_ephemeral": ephemeral}
        context = {
            "container": container | ({"thread_ts": message.thread_ts} if message.thread_ts else {}),
            "channel": {"id": channel.id, "name": channel.name},
            "response_url": turn.response_url,
        }
        return turn, context if ephemeral else context | {"message": message.to_json()}

    async def _interact(self, turn, kind, **details):
        payload = {
            "type": kind,
            "api_app_id": self.slack.app_id,
            "team": {"id": self.slack.team_id},
            "user": {"id": self.id, "username": self.name, "name": self.name, "team_id": self.team_id},
            "trigger_id": turn.trigger_id,
        }
        turn.ack = await self.slack.courier.deliver("interactive", payload | details)

    # Events

    async def say(self, channel, text, thread=None, *, raw=False, lost=False):
        """Writes in a channel, under `thread` (a message or a ts) if given. When `lost`, only a retry will arrive."""
        slack = self.slack
        self._enter(channel)
        thread_ts = thread if thread is None or isinstance(thread, str) else thread.thread_ts or thread.ts
        if thread_ts:
            root = slack.find_message(channel.id, thread_ts)
            assert root, "There is no such message in this channel"
            assert not root.visible_to, "Nobody can reply to an ephemeral message"
        message = slack.post(channel.id, text if raw else escape(slack, text), user=self.id, thread_ts=thread_ts)
        await slack.announce()
        events = self._events_about(message, channel) if channel.bot_is_member else {}
        return await self._raise(events, channel, message, lost=lost)

    async def mention(self, channel, text, thread=None, **how):
        return await self.say(channel, f"<@{self.slack.bot_user_id}> {text}", thread, **how)

    async def dm(self, text, thread=None, **how):
        return await self.say(self.slack.dm_with(self), text, thread, **how)

    async def open_home(self, tab="home"):
        channel = self.slack.dm_with(self)
        event = {"type": "app_home_opened", "user": self.id, "channel": channel.id, "tab": tab}
        return await self._raise({"app_home_opened": event | {"event_ts": self.slack.new_ts()}}, channel)

    async def edit_group(self, group, members):
        group.members = list(members)
        event = {"type": "subteam_members_changed", "subteam_id": group.id, "team_id": self.slack.team_id}
        return await self._raise({event["type"]: event}, self.slack.dm_with(self))

    def _events_about(self, message, channel):
        event = message.to_json() | {"channel": channel.id, "event_ts": message.ts, "team": self.team_id}
        if channel.shared:
            event["user_team"] = self.team_id
        if channel.direct:
            return {"message.im": event | {"channel_type": "im"}}
        kind = "mpim" if channel.group_message else "group" if channel.private else "channel"
        events = {f"message.{channel.family}": event | {"channel_type": kind}}
        if f"<@{self.slack.bot_user_id}>" in message.text:
            events["app_mention"] = event | {"type": "app_mention"}
        return events

    async def _raise(self, events, channel, message=None, lost=False):
        slack = self.slack
        envelopes = [
            {
                "type": "event_callback",
                "team_id": slack.team_id,
                "api_app_id": slack.app_id,
                "event_id": slack.new_id("Ev"),
                "event_time": int(slack.now),
                "authorizations": [{"team_id": slack.team_id, "user_id": slack.bot_user_id, "is_bot": True}],
                "is_ext_shared_channel": channel.shared,
                "event": event,
            }
            for name, event in events.items()
            if name in slack.events and EVENT_SCOPES[name] in {None, *slack.scopes}
        ]
        delivery = Delivery(slack, envelopes, message)
        if not lost:
            await delivery.send()
        return delivery

    def _enter(self, channel):
        open_to_them = not (channel.private or self.guest or self.external)
        assert open_to_them or self in channel.members, f"{self.name} is not in #{channel.name}"
        assert not channel.archived, f"#{channel.name} is archived"
