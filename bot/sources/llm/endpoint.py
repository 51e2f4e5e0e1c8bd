"""One request for one typed answer. This module needs the `model` extra and takes seconds to import."""

from typing import TypeVar

import pydantic_ai
from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput
from pydantic_ai.exceptions import (
    AgentRunError,
    ModelConnectionError,
    ModelHTTPError,
    UnexpectedModelBehavior,
    UserError,
)
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage

from bot.sources.llm.errors import LlmUnavailable, MalformedAnswer
from config.settings import LlmAddress, LlmProtocol

Shape = TypeVar("Shape", bound=BaseModel)

_ADVICE = {401: "COMMITCARD_MODEL_API_KEY", 403: "COMMITCARD_MODEL_API_KEY", 404: "COMMITCARD_MODEL and its URL"}


class Endpoint:
    def __init__(self, address: LlmAddress, api_key: str | None) -> None:
        pydantic_ai.BANNER_ENABLED = False
        self._address = address
        # Given no key, each SDK would take one from the environment and send it to whatever the URL names.
        key = api_key or "none"
        # Their own retries are off, since each would be paid for outside the budget.
        if address.protocol is LlmProtocol.ANTHROPIC:
            from anthropic import AsyncAnthropic
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            anthropic = AsyncAnthropic(base_url=address.url, api_key=key, max_retries=0)
            self._model: Model = AnthropicModel(address.name, provider=AnthropicProvider(anthropic_client=anthropic))
            self.close = anthropic.close
        else:
            from openai import AsyncOpenAI
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.providers.openai import OpenAIProvider

            openai = AsyncOpenAI(base_url=address.url, api_key=key, max_retries=0)
            self._model = OpenAIChatModel(address.name, provider=OpenAIProvider(openai_client=openai))
            self.close = openai.close

    async def ask(self, shape: type[Shape], instructions: str, data: str, max_tokens: int) -> tuple[Shape, int | None]:
        """Send one request. Returns the answer, and the tokens that it cost if the server says."""
        # Small local models keep to a JSON schema, which their server enforces, but seldom manage a tool call.
        output = NativeOutput(shape) if self._address.protocol is LlmProtocol.OPENAI else shape
        agent: Agent[None, Shape] = Agent(self._model, output_type=output, instructions=instructions, retries=0)
        usage = RunUsage()
        try:
            result = await agent.run(data, model_settings={"max_tokens": max_tokens}, usage=usage)
        except ModelHTTPError as refusal:
            advice = _ADVICE.get(refusal.status_code, "the server's log and limits")
            raise LlmUnavailable(f"The model's server answered {refusal.status_code}; check {advice}.") from None
        except ModelConnectionError:
            raise LlmUnavailable("The model's server cannot be reached; check it and COMMITCARD_MODEL_URL.") from None
        except UnexpectedModelBehavior:
            raise MalformedAnswer(usage.total_tokens or None) from None
        except (AgentRunError, UserError, ValueError) as failure:
            raise LlmUnavailable(
                f"The model failed ({type(failure).__name__}); check COMMITCARD_MODEL.", None
            ) from None
        return result.output, usage.total_tokens or None
