"""A language model on loopback, which speaks OpenAI's and Anthropic's protocols and says what it is told to."""

import asyncio
import json
from typing import NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer

OUTPUT = "final_result"


class Asked(NamedTuple):
    instructions: str
    data: str
    schema: dict
    key: str
    tools: dict
    """The schema of each that is offered, by name."""
    results: list
    """What the tools have returned so far."""
    body: dict

    @property
    def commits(self):
        return [json.loads(line) for line in self.data.splitlines()]


class Call(NamedTuple):
    tool: str
    arguments: dict


class FakeModel:
    """Set `answer` to a function from `Asked` to an object, a `Call`, or a string to send as it is.

    A request to judge a sentence goes to `judge` instead, which returns whether it is supported.
    """

    def __init__(self):
        self.answer = lambda asked: {}
        self.judge = lambda asked: True
        self.asked = []
        self.judged = []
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
        system, user, *later = body["messages"]
        tools = {each["function"]["name"]: each["function"]["parameters"] for each in body.get("tools", ())}
        schema = tools.pop(OUTPUT, None) or body["response_format"]["json_schema"]["schema"]
        results = [each["content"] for each in later if each["role"] == "tool"]
        answer = await self._answer(system["content"], user["content"], schema, _key(request), tools, results, body)
        if "tools" in body and not isinstance(answer, str):
            name, arguments = answer if isinstance(answer, Call) else (OUTPUT, answer)
            function = {"name": name, "arguments": json.dumps(arguments)}
            message = {"tool_calls": [{"id": f"call_{len(later)}", "type": "function", "function": function}]}
        else:
            message = {"content": answer if isinstance(answer, str) else json.dumps(answer)}
        return web.json_response(
            {"id": "chat-1", "object": "chat.completion", "created": 1, "model": body["model"]}
            | {"choices": [{"index": 0, "message": {"role": "assistant"} | message, "finish_reason": "stop"}]}
            | {"usage": {"prompt_tokens": self.tokens - 1, "completion_tokens": 1, "total_tokens": self.tokens}}
        )

    async def _anthropic(self, request):
        body = await request.json()
        user, *later = body["messages"]
        tools = {each["name"]: each["input_schema"] for each in body["tools"]}
        results = [part["content"] for each in later for part in each["content"] if part["type"] == "tool_result"]
        schema = tools.pop(OUTPUT)
        answer = await self._answer(body["system"], user["content"], schema, _key(request), tools, results, body)
        name, arguments = answer if isinstance(answer, Call) else (OUTPUT, answer)
        call = {"type": "tool_use", "id": f"toolu_{len(later)}", "name": name, "input": arguments}
        block, reason = (
            ({"type": "text", "text": answer}, "end_turn") if isinstance(answer, str) else (call, "tool_use")
        )
        return web.json_response(
            {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "content": [block]}
            | {"stop_reason": reason, "usage": {"input_tokens": self.tokens - 1, "output_tokens": 1}}
        )

    async def _answer(self, system, user, schema, key, tools, results, body):
        asked = Asked(_text(system), _text(user), schema, key, tools, list(map(_text, results)), body)
        is_judging = "supported" in schema["properties"]
        (self.judged if is_judging else self.asked).append(asked)
        self.called.set()
        await self.awake.wait()
        if self.status != 200:
            refusal = web.HTTPBadRequest(text='{"error": {"message": "no"}}', content_type="application/json")
            refusal.set_status(self.status)
            raise refusal
        return {"reason": "So it says.", "supported": self.judge(asked)} if is_judging else self.answer(asked)


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def _key(request):
    return request.headers.get("X-Api-Key") or request.headers["Authorization"].removeprefix("Bearer ")
