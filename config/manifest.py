"""The Slack app manifest, with only the scopes that the bot uses."""

from typing import Any

EVENTS_PATH = "/slack/events"

SCOPES = {
    "commands": "the slash command",
    "chat:write": "sharing a card, and posting digests",
    "users:read": "telling members from guests, and finding admins",
    "users:read.email": "linking someone to the commits that carry their address",
    "channels:read": "learning who would read a post in a public channel",
    "groups:read": "the same in a private channel",
    "channels:history": "hearing follow-up questions in threads, and finding a digest whose posting was cut off",
    "groups:history": "the same in a private channel",
    "im:write": "sending an export, or a late reply, in a direct message",
    "files:write": "the export's file",
    "app_mentions:read": "hearing a question that mentions the bot",
    "im:history": "hearing a question in a direct message",
}
# Without one of these, only its feature is off.
OPTIONAL_SCOPES = {
    "usergroups:read": "teams from a user group, and restricting a repository to one",
    "mpim:read": "telling of private repositories in a group message",
    "mpim:history": "hearing follow-up questions in a group message",
}
AGENT_SCOPE = "assistant:write"
EVENTS = [
    *("app_home_opened", "app_mention", "subteam_members_changed"),
    *("message.channels", "message.groups", "message.im", "message.mpim"),
]

SUGGESTED_PROMPTS = [
    {"title": "Last month", "message": "What happened last month?"},
    {"title": "Newcomers", "message": "Who is new?"},
    {"title": "Bus factor", "message": "What does only one person touch?"},
    {"title": "My self-review", "message": "Write my self-review for this year"},
]


def build_manifest(command: str, public_url: str | None = None, *, agent: bool = False) -> dict[str, Any]:
    """Build the manifest for Socket Mode, or for HTTP mode if the bot has a public address.

    Slack bars guests from an app with the `agent` view.
    """
    description = "Ask what someone built, or who knows a topic. Answers link to the commits."
    agent_view = {"agent_view": {"agent_description": description, "suggested_prompts": SUGGESTED_PROMPTS}}
    url = public_url and public_url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    slash_command = {
        "command": command,
        "description": "See what someone built",
        "usage_hint": "name [period], or help",
        "should_escape": True,
    }
    return {
        "display_information": {
            "name": "Commitcard",
            "description": "Tells you what someone built, with links to the commits.",
            "background_color": "#1b2a41",
        },
        "features": {
            "bot_user": {"display_name": "Commitcard", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            **(agent_view if agent else {}),
            "slash_commands": [slash_command | ({"url": url} if url else {})],
        },
        "oauth_config": {"scopes": {"bot": sorted([*SCOPES, *OPTIONAL_SCOPES, *([AGENT_SCOPE] if agent else [])])}},
        "settings": {
            "interactivity": {"is_enabled": True} | ({"request_url": url} if url else {}),
            "event_subscriptions": {"bot_events": EVENTS} | ({"request_url": url} if url else {}),
            "socket_mode_enabled": not url,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
