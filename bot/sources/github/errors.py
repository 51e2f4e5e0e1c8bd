"""How reading GitHub fails. No text here repeats a request or a response, so none can hold a token."""

from datetime import UTC, datetime

from bot.errors import CommitcardError


class GitHubError(CommitcardError):
    pass


class NotFound(GitHubError):
    def __init__(self, subject: str = "that") -> None:
        super().__init__(
            f"GitHub cannot find {subject}: check the name, and that the token may read it if it is private."
        )


class BadCredentials(GitHubError):
    def __init__(self, text: str = "GitHub rejected the credentials: renew the token or the App's key.") -> None:
        super().__init__(text)


class Forbidden(GitHubError):
    def __init__(
        self,
        text: str = "GitHub refused access: let the token read Contents, Metadata and Pull requests, "
        "and authorise it for the organisation.",
    ) -> None:
        super().__init__(text)


class NeedsToken(GitHubError):
    def __init__(self, purpose: str) -> None:
        super().__init__(f"It takes a GitHub token to {purpose}: set GITHUB_TOKEN or configure a GitHub App.")


class RateLimited(GitHubError):
    def __init__(self, reset_at: datetime) -> None:
        super().__init__(reset_at)
        self.reset_at = reset_at

    def __str__(self) -> str:
        return f"GitHub's rate limit is used up: try again after {self.reset_at.astimezone(UTC):%H:%M:%S} UTC."


class Unavailable(GitHubError):
    def __init__(self, text: str = "GitHub is not answering properly: try again in a few minutes.") -> None:
        super().__init__(text)


class Overloaded(Unavailable):
    """The request may have been too heavy, so a smaller one is worth a try."""


class RequestRejected(GitHubError):
    """GitHub understood the request and turned it down. `reason` is for code to inspect, not for people."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(status, reason)
        self.status, self.reason = status, reason

    def __str__(self) -> str:
        return f"GitHub turned a request down with status {self.status}: check the API URL, or report this as a bug."


class BadSignature(GitHubError):
    def __init__(
        self, text: str = "The webhook's signature is wrong: give GitHub and the bot the same secret."
    ) -> None:
        super().__init__(text)


class BadPayload(GitHubError):
    def __init__(self, text: str = "The webhook's payload is unreadable: have GitHub send it as JSON.") -> None:
        super().__init__(text)
