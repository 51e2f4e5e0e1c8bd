"""The Web API's methods. Each takes the workspace and its arguments, and returns a reply or raises SlackError."""

import re
from decimal import Decimal

from . import reading
from .blocks import check_blocks, check_view
from .rules import array, shape, string
from .surfaces import File, View
from .workspace import SlackError, is_true

METHODS = {}


def call(slack, name, args, token):
    if name not in METHODS:
        raise SlackError("unknown_method")
    handler, scope, required = METHODS[name]
    _authenticate(slack, name, token)
    if scope:
        slack.require(scope)
    if missing := [f"missing required field: {key}" for key in required if not args.get(key)]:
        slack.refuse(name, "invalid_arguments", missing, args)
    return {"ok": True} | handler(slack, args)


def method(name, scope=None, required=()):
    def register(handler):
        METHODS[name] = handler, scope, required
        return handler

    return register


def _authenticate(slack, name, token):
    if name == "blocks.validate":
        return
    if not token:
        raise SlackError("not_authed")
    if token not in (slack.bot_token, slack.app_token):
        raise SlackError("invalid_auth")
    if (token == slack.app_token) != (name == "apps.connections.open"):
        raise SlackError("not_allowed_token_type")


def _page(slack, args, key, items):
    cursor = re.fullmatch(r"at:(\d+)", args.get("cursor") or "at:0")
    if not cursor:
        raise SlackError("invalid_cursor")
    start = int(cursor[1])
    end = start + min(int(args.get("limit") or 0) or slack.page_size, slack.page_size)
    more = end < len(items)
    return {key: items[start:end], "has_more": more, "response_metadata": {"next_cursor": f"at:{end}" if more else ""}}


def _channel(slack, channel_id):
    channel = slack.channels.get(channel_id)
    if channel is None or (channel.private and not channel.bot_is_member):
        raise SlackError("channel_not_found")
    return channel


def _user(slack, user_id):
    if user_id not in slack.users:
        raise SlackError("user_not_found")
    return slack.users[user_id]


@method("auth.test")
def auth_test(slack, args):
    return {
        "team": "Fake",
        "team_id": slack.team_id,
        "user": "bot",
        "user_id": slack.bot_user_id,
        "bot_id": slack.bot_id,
        "enterprise_id": slack.enterprise_id,
    }


@method("apps.connections.open")
def open_connection(slack, args):
    return {"url": f"{slack.socket_url}?ticket={slack.courier.new_ticket()}"}


@method("blocks.validate")
def validate_blocks(slack, args):
    problems = check_view(args["view"]) if "view" in args else check_blocks(args.get("message", args).get("blocks"))
    if problems:  # asking is not a mistake, so this stays out of `refusals`
        raise SlackError("invalid_blocks", errors=[{"message": problem} for problem in problems])
    slack.refuse_charts_if_asked(args, "invalid_blocks")
    return {}


# Messages


def _writable(slack, channel_id):
    channel = slack.dm_with(slack.users[channel_id]) if channel_id in slack.users else _channel(slack, channel_id)
    if channel.archived:
        raise SlackError("is_archived")
    if channel.read_only:
        raise SlackError("restricted_action_read_only_channel")
    if not channel.bot_is_member:
        if "chat:write.public" not in slack.scopes:
            raise SlackError("not_in_channel")
        slack.require("chat:write.public")
    return channel


def _metadata(args):
    """Slack drops malformed metadata and posts the message anyway."""
    match args.get("metadata"):
        case {"event_type": str(kind), "event_payload": dict()} as metadata if re.fullmatch(r"[A-Za-z0-9_-]+", kind):
            return metadata
    return None


@method("chat.postMessage", "chat:write", required=["channel"])
def post_message(slack, args):
    channel = _writable(slack, args["channel"])
    content = slack.accept_message("chat.postMessage", args)
    thread_ts = slack.accept_thread("chat.postMessage", channel.id, args)
    message = slack.post(channel.id, **content, thread_ts=thread_ts, metadata=_metadata(args))
    warning = {"warning": "invalid_metadata_schema"} if args.get("metadata") and not message.metadata else {}
    return {"channel": channel.id, "ts": message.ts, "message": message.to_json()} | warning


@method("chat.postEphemeral", "chat:write", required=["channel", "user"])
def post_ephemeral(slack, args):
    channel = _writable(slack, args["channel"])
    if slack.users.get(args["user"]) not in channel.members:
        raise SlackError("user_not_in_channel")
    content = slack.accept_message("chat.postEphemeral", args)
    thread_ts = slack.accept_thread("chat.postEphemeral", channel.id, args)
    if thread_ts and not any(m.thread_ts == thread_ts and not m.visible_to for m in slack.messages(channel)):
        slack.hazards.append(f"never shown, as its thread has no replies yet: {content['text']!r}")
        return {"message_ts": slack.new_ts()}
    return {"message_ts": slack.post(channel.id, **content, thread_ts=thread_ts, visible_to=args["user"]).ts}


@method("chat.update", "chat:write", required=["channel", "ts"])
def update_message(slack, args):
    channel = _writable(slack, _channel(slack, args["channel"]).id)
    message = slack.find_message(channel.id, args["ts"])
    if message is None or message.visible_to:
        raise SlackError("message_not_found")
    if message.bot_id != slack.bot_id:
        raise SlackError("cant_update_message")
    content = slack.accept_message("chat.update", args)
    if len(content["text"]) > 4000:
        slack.refuse("chat.update", "msg_too_long", ["text: over 4000 characters"], args)
    message.text, message.blocks = content["text"], content["blocks"]
    message.metadata = _metadata(args) or message.metadata
    return {"channel": channel.id, "ts": message.ts, "message": message.to_json()}


# Conversations


def _readable(slack, args, access):
    channel = _channel(slack, args["channel"])
    slack.require(channel.scope(access))
    return channel


def _lasting_messages(slack, args):
    channel = _readable(slack, args, "history")
    if not channel.bot_is_member:
        raise SlackError("not_in_channel")
    return [message for message in slack.messages(channel) if not message.visible_to]


def _page_of_messages(slack, args, messages):
    oldest, latest = Decimal(args.get("oldest") or 0), Decimal(args.get("latest") or "inf")
    edges = (oldest, latest) if is_true(args.get("inclusive")) else ()
    wanted = [message for message in messages if oldest < Decimal(message.ts) < latest or Decimal(message.ts) in edges]
    all_metadata = is_true(args.get("include_all_metadata"))
    return _page(slack, args, "messages", [message.to_json(all_metadata) for message in wanted])


@method("conversations.info", required=["channel"])
def channel_info(slack, args):
    return {"channel": _readable(slack, args, "read").to_json()}


@method("conversations.members", required=["channel"])
def channel_members(slack, args):
    channel = _readable(slack, args, "read")
    bot = [slack.bot_user_id] if channel.bot_is_member else []
    return _page(slack, args, "members", bot + [member.id for member in channel.members])


@method("users.conversations", "channels:read")
def own_channels(slack, args):
    kinds = {"private_channel": True, "public_channel": False}
    wanted = [kinds[kind] for kind in args.get("types", "public_channel").split(",")]
    own = [each for each in slack.channels.values() if each.bot_is_member and not each.direct]
    return _page(slack, args, "channels", [each.to_json() for each in own if each.private in wanted])


@method("conversations.open", "im:write", required=["users"])
def open_dm(slack, args):
    return {"channel": slack.dm_with(_user(slack, args["users"])).to_json()}


@method("conversations.join", "channels:join", required=["channel"])
def join_channel(slack, args):
    channel = _channel(slack, args["channel"])
    if channel.private:
        raise SlackError("method_not_supported_for_channel_type")
    if channel.archived:
        raise SlackError("is_archived")
    channel.bot_is_member = True
    return {"channel": channel.to_json()}


@method("conversations.history", required=["channel"])
def history(slack, args):
    return _page_of_messages(slack, args, [m for m in reversed(_lasting_messages(slack, args)) if not m.thread_ts])


@method("conversations.replies", required=["channel", "ts"])
def replies(slack, args):
    thread = [message for message in _lasting_messages(slack, args) if args["ts"] in (message.ts, message.thread_ts)]
    if not thread:
        raise SlackError("thread_not_found")
    return _page_of_messages(slack, args, thread)


# People


def _bot_user(slack):
    return {"id": slack.bot_user_id, "team_id": slack.team_id, "name": "bot", "is_bot": True, "profile": {}}


@method("users.info", "users:read", required=["user"])
def user_info(slack, args):
    return {"user": _bot_user(slack) if args["user"] == slack.bot_user_id else _user(slack, args["user"]).to_json()}


@method("users.list", "users:read")
def list_users(slack, args):
    slack.spend("users.list", 20)
    people = [user.to_json() for user in slack.users.values() if not user.external]
    return _page(slack, args, "members", [_bot_user(slack), *people])


@method("usergroups.list", "usergroups:read")
def list_groups(slack, args):
    def described(group):
        users = {"users": [user.id for user in group.members]} if is_true(args.get("include_users")) else {}
        return {"id": group.id, "handle": group.handle} | users

    return {"usergroups": list(map(described, slack.groups))}


@method("users.lookupByEmail", "users:read.email", required=["email"])
def user_by_email(slack, args):
    for user in slack.users.values():
        if (user.email or "").lower() == args["email"].lower() and not (user.external or user.deleted):
            return {"user": user.to_json()}
    raise SlackError("users_not_found")


# Files


@method("files.getUploadURLExternal", "files:write", required=["filename", "length"])
def start_upload(slack, args):
    if not slack.uploads_allowed:
        raise SlackError("file_uploads_disabled")
    if int(args["length"]) < 1:
        slack.refuse("files.getUploadURLExternal", "invalid_arguments", ["length: the file is empty"], args)
    file = File(slack.new_id("F"), args["filename"])
    slack.uploads[file.id] = file
    return {"file_id": file.id, "upload_url": f"{slack.url}/upload/{file.id}"}


@method("files.completeUploadExternal", "files:write", required=["files"])
def complete_upload(slack, args):
    files = [slack.uploads.get(entry["id"]) for entry in args["files"]]
    if any(file is None or file.bytes is None for file in files):
        raise SlackError("file_not_found")
    # Unlike chat.postMessage, this takes no user id in place of a channel.
    if channel_id := args.get("channel_id"):
        _writable(slack, _channel(slack, channel_id).id)
        thread_ts = slack.accept_thread("files.completeUploadExternal", channel_id, args)
        comment = args.get("initial_comment", "")
        slack.hazards += reading.hazards(reading.as_mrkdwn(comment))
        slack.post(channel_id, comment, thread_ts=thread_ts)
    for file, entry in zip(files, args["files"], strict=True):
        file.title, file.channel = entry.get("title", file.name), channel_id
        slack.files.append(slack.uploads.pop(file.id))
    return {"files": [{"id": file.id, "title": file.title} for file in files]}


# Views


@method("views.open", required=["trigger_id", "view"])
def open_view(slack, args):
    if args["trigger_id"] not in slack.turns:
        raise SlackError("invalid_trigger_id")
    turn = slack.turns[args["trigger_id"]]
    return {"view": turn.open_modal(slack.accept_view("views.open", args["view"], "modal")).to_json()}


@method("views.update", required=["view_id", "view"])
def update_view(slack, args):
    view = next((view for view in slack.views if view.id == args["view_id"] and not view.closed), None)
    if view is None:
        raise SlackError("not_found")
    if args.get("hash", view.hash) != view.hash:
        raise SlackError("hash_conflict")
    view.show(slack.accept_view("views.update", args["view"], view.type))
    return {"view": view.to_json()}


@method("views.publish", required=["user_id", "view"])
def publish_home(slack, args):
    user = _user(slack, args["user_id"])
    payload = slack.accept_view("views.publish", args["view"], "home")
    if user.home:
        user.home.show(payload)
    else:
        slack.views.append(View(slack.new_id("V"), user.id, payload))
    return {"view": user.home.to_json()}


# The agent pane


@method("assistant.threads.setSuggestedPrompts", "assistant:write", required=["channel_id", "prompts"])
def suggest_prompts(slack, args):
    _channel(slack, args["channel_id"])
    if problems := array(shape({"title": string(), "message": string()}), 4)(args["prompts"], "prompts"):
        slack.refuse("assistant.threads.setSuggestedPrompts", "invalid_arguments", problems, args)
    return {}


@method("agents.sessions.setStatus", "chat:write", required=["channel_id", "status"])
def set_status(slack, args):
    _channel(slack, args["channel_id"])
    slack.accept_thread("agents.sessions.setStatus", args["channel_id"], args)
    return {}
