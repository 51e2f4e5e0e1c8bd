"""How GitHub's addresses follow from one another."""


def web_url_beside(api_url: str | None) -> str:
    if api_url is None:
        return "https://github.com"
    return api_url.removesuffix("/api/v3") if api_url.endswith("/api/v3") else api_url.replace("://api.", "://", 1)
