"""The ways in which a model gives nothing to use. The built-in text stands after each."""

from bot.errors import CommitcardError


class LlmError(CommitcardError):
    def __init__(self, message: str, tokens: int | None = 0) -> None:
        super().__init__(message)
        self.tokens = tokens
        """What the attempt cost, or None where that cannot be known."""


class LlmUnavailable(LlmError):
    """The model is slow, unreachable or refusing: another request would fare no better just now."""


class MalformedAnswer(LlmError):
    def __init__(self, tokens: int | None) -> None:
        super().__init__("The model's answer was not in the form asked for; try a more capable model.", tokens)


class OverBudget(LlmError):
    def __init__(self) -> None:
        super().__init__("Today's token budget is spent; wait until 00:00 UTC or raise COMMITCARD_MODEL_DAILY_TOKENS.")
