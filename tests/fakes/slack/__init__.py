"""A strict Slack on loopback: a real Bolt app talks to it, and it refuses what Slack refuses."""

from .blocks import check_blocks, check_view
from .server import FakeSlack
from .surfaces import Message, View

__all__ = ["FakeSlack", "Message", "View", "check_blocks", "check_view"]
