"""The things an app puts in front of people: messages, views and files."""

from dataclasses import dataclass, field

from . import reading
from .elements import CONTROLS, INPUTS, options_of
from .rules import walk


class Surface:
    """Reads `self.blocks` as a person would."""

    @property
    def plain(self):
        return "\n".join(reading.lines(self._shown))

    @property
    def links(self):
        return list(reading.links(self._shown))

    @property
    def buttons(self):
        return [control["text"]["text"] for _, control in self.controls() if control["type"] == "button"]

    @property
    def options(self):
        return [option["text"]["text"] for _, control in self.controls() for option in options_of(control)]

    def controls(self):
        """Each interactive element, with the id of its block. Like Slack, makes up the ids an app left out."""
        for index, block in enumerate(self.blocks):
            block_id = f"auto{index}"
            for node in walk(block):
                block_id = node.get("block_id", block_id)
                if node.get("type") in {*CONTROLS, *INPUTS, "feedback_buttons"}:
                    yield block_id, {"action_id": "auto"} | node


@dataclass
class Message(Surface):
    channel: str
    ts: str
    user: str
    text: str
    blocks: list = field(default_factory=list)
    thread_ts: str | None = None
    metadata: dict | None = None
    visible_to: str | None = None
    bot_id: str | None = None

    @property
    def _shown(self):
        return self.blocks or [reading.as_mrkdwn(self.text)]  # beside blocks, the text is only for notifications

    def to_json(self, all_metadata=True):
        metadata = self.metadata
        if metadata and not all_metadata:
            metadata = {"event_type": metadata["event_type"]}
        optional = {"blocks": self.blocks, "thread_ts": self.thread_ts, "metadata": metadata, "bot_id": self.bot_id}
        always = {"type": "message", "ts": self.ts, "user": self.user, "text": self.text}
        return always | {key: value for key, value in optional.items() if value}


@dataclass
class View(Surface):
    id: str
    user: str
    payload: dict
    version: int = 1
    closed: bool = False

    @property
    def type(self):
        return self.payload["type"]

    @property
    def title(self):
        return self.payload.get("title", {}).get("text")

    @property
    def blocks(self):
        return self.payload["blocks"]

    @property
    def hash(self):
        return f"{self.id}.{self.version}"

    @property
    def _shown(self):
        return [self.payload.get("title"), self.blocks]

    def show(self, payload):
        self.payload = payload
        self.version += 1

    def to_json(self):
        defaults = {"callback_id": "", "private_metadata": "", "state": {"values": {}}}
        return defaults | self.payload | {"id": self.id, "hash": self.hash}


@dataclass
class File:
    id: str
    name: str
    title: str | None = None
    bytes: "bytes | None" = None
    channel: str | None = None
