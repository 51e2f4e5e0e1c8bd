"""The ways in which a model gives nothing to use. The built-in text stands after each."""

from bot.errors import CommitcardError


class LlmError(CommitcardError):
    pass


class LlmUnavailable(LlmError):
    """The model is slow, unreachable or refusing: another request would fare no better just now."""


class MalformedAnswer(LlmError):
    def __init__(self) -> None:
        super().__init__(
            "The model's answer was cut short or not in the form asked for; "
            "raise COMMITCARD_MODEL_MAX_TOKENS, or try a more capable model."
        )


class OverBudget(LlmError):
    def __init__(self) -> None:
        super().__init__("Today's token budget is spent; wait until 00:00 UTC or raise COMMITCARD_MODEL_DAILY_TOKENS.")
