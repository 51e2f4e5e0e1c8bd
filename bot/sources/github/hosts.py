"""Where a GitHub lives: github.com, an Enterprise Server, or a data-residency tenant of ghe.com."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from bot.sources.github.errors import GitHubError
from config.settings import web_url_beside

_SERVER_API = "/api/v3"


@dataclass(frozen=True, slots=True)
class Host:
    api_url: str
    web_url: str

    @classmethod
    def of(cls, api_url: str | None = None, web_url: str | None = None) -> Self:
        """Build a host from either URL.

        Each implies the other, so a company's token never goes to github.com by default.
        """
        api_url, web_url = api_url and _checked(api_url), web_url and _checked(web_url)
        web_url = web_url or web_url_beside(api_url or None)
        return cls(api_url or _api_beside(web_url), web_url)

    @property
    def graphql_url(self) -> str:
        if self.api_url.endswith(_SERVER_API):
            return self.api_url.removesuffix(_SERVER_API) + "/api/graphql"
        return self.api_url + "/graphql"

    def serves(self, url: str) -> bool:
        """Whether the URL is at the API's origin, the only place where the token may go."""
        return _origin(url) == _origin(self.api_url)


def _origin(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in {"http", "https"} or not parts.hostname or "@" in parts.netloc:
        return None
    return parts.scheme, parts.hostname, port or (443 if parts.scheme == "https" else 80)


def _checked(url: str) -> str:
    if _origin(url) is None:
        raise GitHubError("A GitHub URL in the settings is unusable: write it as https://HOST, with no password.")
    return url.rstrip("/")


def _is_cloud(hostname: str) -> bool:
    return hostname == "github.com" or hostname.endswith(".ghe.com")


def _api_beside(web_url: str) -> str:
    return (
        web_url.replace("://", "://api.", 1) if _is_cloud(urlsplit(web_url).hostname or "") else web_url + _SERVER_API
    )
