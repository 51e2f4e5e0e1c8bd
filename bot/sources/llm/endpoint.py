"""Ask for one typed answer, with or without tools. This module needs the `model` extra and takes seconds to import."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import pydantic_ai
from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput, RunContext, Tool, ToolDefinition, UsageLimits
from pydantic_ai.exceptions import (
    AgentRunError,
    ModelConnectionError,
    ModelHTTPError,
    UnexpectedModelBehavior,
    UsageLimitExceeded,
    UserError,
)
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_core import to_json

from bot.sources.llm.errors import LlmUnavailable, MalformedAnswer
from config.settings import LlmAddress, LlmProtocol

Shape = TypeVar("Shape", bound=BaseModel)
Reserve = Callable[[int], Awaitable[Callable[[int], Awaitable[None]]]]
"""Sets some tokens aside or raises `OverBudget`, and returns the way to say how many were spent."""

_ADVICE = {401: "COMMITCARD_MODEL_API_KEY", 403: "COMMITCARD_MODEL_API_KEY", 404: "COMMITCARD_MODEL and its URL"}
_LIMITS = UsageLimits(request_limit=6, tool_calls_limit=12)
_RETRIES_A_TOOL = 2
# On the low side, so that a reservation is seldom less than the bill.
_BYTES_A_TOKEN = 3


class Endpoint:
    def __init__(self, address: LlmAddress, api_key: str | None, max_tokens: int, reserve: Reserve) -> None:
        pydantic_ai.BANNER_ENABLED = False
        self._address = address
        # Some models cannot stop thinking, and that counts against `max_tokens`.
        self._settings = ModelSettings(max_tokens=max_tokens, thinking=False)
        # Given no key, each SDK would take one from the environment and send it to whatever the URL names.
        key = api_key or "none"
        # Their own retries are off, since each would be paid for outside the budget.
        model: Model
        if address.protocol is LlmProtocol.ANTHROPIC:
            from anthropic import AsyncAnthropic
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            anthropic = AsyncAnthropic(base_url=address.url, api_key=key, max_retries=0)
            model = AnthropicModel(address.name, provider=AnthropicProvider(anthropic_client=anthropic))
            self.close = anthropic.close
        else:
            from openai import AsyncOpenAI
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.providers.openai import OpenAIProvider

            openai = AsyncOpenAI(base_url=address.url, api_key=key, max_retries=0)
            model = OpenAIChatModel(address.name, provider=OpenAIProvider(openai_client=openai))
            self.close = openai.close
        self._model = _Metered(model, max_tokens, reserve)

    async def ask(self, shape: type[Shape], instructions: str, data: str, tools: Sequence[Callable[..., Any]]) -> Shape:
        """Send one request, or with tools up to six. Raises `LlmError`."""
        # Small local models keep to a JSON schema, which their server enforces, but seldom manage a tool call.
        is_native = self._address.protocol is LlmProtocol.OPENAI and not tools
        agent: Agent[None, Shape] = Agent(
            self._model,
            output_type=NativeOutput(shape) if is_native else shape,
            instructions=instructions,
            tools=[Tool(tool, prepare=_until_the_last_step, max_retries=_RETRIES_A_TOOL) for tool in tools],
            retries=0,
        )
        try:
            return (await agent.run(data, model_settings=self._settings, usage_limits=_LIMITS)).output
        except ModelHTTPError as refusal:
            advice = _ADVICE.get(refusal.status_code, "the server's log and limits")
            raise LlmUnavailable(f"The model's server answered {refusal.status_code}; check {advice}.") from None
        except ModelConnectionError:
            raise LlmUnavailable("The model's server cannot be reached; check it and COMMITCARD_MODEL_URL.") from None
        except (UnexpectedModelBehavior, UsageLimitExceeded):
            raise MalformedAnswer from None
        except (AgentRunError, UserError, ValueError) as failure:
            raise LlmUnavailable(f"The model failed ({type(failure).__name__}); check COMMITCARD_MODEL.") from None


async def _until_the_last_step(run: RunContext[None], tool: ToolDefinition) -> ToolDefinition | None:
    """Take the tools away for the last request, so that the model answers with what it has."""
    return tool if run.run_step < (_LIMITS.request_limit or 0) else None


class _Metered(WrapperModel):
    """Charges each request to the budget. One whose cost is unknown is charged its whole estimate."""

    def __init__(self, wrapped: Model, max_tokens: int, reserve: Reserve) -> None:
        super().__init__(wrapped)
        self._max_tokens = max_tokens
        self._reserve = reserve

    async def request(
        self, messages: list[ModelMessage], settings: ModelSettings | None, parameters: ModelRequestParameters
    ) -> ModelResponse:
        sent = to_json([[message.parts for message in messages], parameters], serialize_unknown=True)
        settle = await self._reserve(len(sent) // _BYTES_A_TOKEN + self._max_tokens)
        try:
            response = await super().request(messages, settings, parameters)
        except (ModelHTTPError, ModelConnectionError):
            await settle(0)
            raise
        if spent := response.usage.total_tokens:
            await settle(spent)
        return response
