"""A language model on loopback, which speaks OpenAI's and Anthropic's protocols and says what it is told to."""

import asyncio
import json
from typing import NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer


class Asked(NamedTuple):
    instructions: str
    data: str
    schema: dict
    key: str

    @property
    def commits(self):
        return [json.loads(line) for line in self.data.splitlines()]


class FakeModel:
    """Set `answer` to a function from `Asked` to an object, or to a string to send as it is."""

    def __init__(self):
        self.answer = lambda asked: {}
        self.asked = []
        self.status = 200
        self.tokens = 100
        self.called = asyncio.Event()
        self.awake = asyncio.Event()
        """Clear it to hold every answer back."""
        self.awake.set()
        app = web.Application()
        app.add_routes([web.post("/v1/chat/completions", self._openai), web.post("/v1/messages", self._anthropic)])
        self._server = TestServer(app, host="127.0.0.1")

    async def __aenter__(self):
        await self._server.start_server()
        self.url = str(self._server.make_url("/v1"))
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        self.awake.set()
        await self._server.close()

    def settings(self, protocol="openai", **changed):
        return {"model": f"{protocol}:stand-in", "model_url": self.url} | changed

    async def _openai(self, request):
        body = await request.json()
        system, user = (_text(message["content"]) for message in body["messages"])
        schema = body["response_format"]["json_schema"]["schema"]
        answer = await self._answer(Asked(system, user, schema, _key(request)))
        message = {"role": "assistant", "content": answer if isinstance(answer, str) else json.dumps(answer)}
        return web.json_response(
            {"id": "chat-1", "object": "chat.completion", "created": 1, "model": body["model"]}
            | {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
            | {"usage": {"prompt_tokens": self.tokens - 1, "completion_tokens": 1, "total_tokens": self.tokens}}
        )

    async def _anthropic(self, request):
        body = await request.json()
        [user], [tool] = body["messages"], body["tools"]
        asked = Asked(_text(body["system"]), _text(user["content"]), tool["input_schema"], _key(request))
        answer = await self._answer(asked)
        call = {"type": "tool_use", "id": "toolu_1", "name": tool["name"], "input": answer}
        block, reason = (
            ({"type": "text", "text": answer}, "end_turn") if isinstance(answer, str) else (call, "tool_use")
        )
        return web.json_response(
            {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "content": [block]}
            | {"stop_reason": reason, "usage": {"input_tokens": self.tokens - 1, "output_tokens": 1}}
        )

    async def _answer(self, asked):
        self.asked.append(asked)
        self.called.set()
        await self.awake.wait()
        if self.status != 200:
            refusal = web.HTTPBadRequest(text='{"error": {"message": "no"}}', content_type="application/json")
            refusal.set_status(self.status)
            raise refusal
        return self.answer(asked)


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def _key(request):
    return request.headers.get("X-Api-Key") or request.headers["Authorization"].removeprefix("Bearer ")
