"""Keep secrets out of anything that is printed or logged."""

import re
from urllib.parse import unquote

from pydantic import SecretStr

from config.settings import Settings

_MASK = "[secret]"
_MIN_SECRET_LENGTH = 6  # a shorter value would also match ordinary words
_URL_PASSWORD = re.compile(r"(?:://[^/\s:@]*:|[?&]password=)((?<=:)\S+(?=@)|[^&\s]+$)")
# Secrets that no setting holds. Each pattern's first group is kept.
_PATTERNS = (
    r"()\b(?:xox[a-z]|xapp)-[\w.-]+",
    r"()\b(?:gh[pousr]|github_pat)_[\w.-]{8,}",
    r"()\beyJ[\w-]+\.[\w-]+\.[\w-]+",
    r"()-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)",
    r"(\b(?:Bearer|Basic) )[\w.+/=-]{12,}",
    r"(://[^/\s:@]*:)[^\s/]+(?=@)",
    # Whoever has a response URL can post with it; a socket's address and an upload's are as good as tokens too.
    r"(\bhooks\.slack(?:-gov)?\.com(?:/|%2F)|\bfiles\.slack\.com/upload/)[^\s'\"&]+",
    r"(\bresponse_url\W{1,6})http[^\s'\"&]+",
    r"([?&](?:ticket|token|password)=)[^\s'\"&]+",
)


class Redactor:
    def __init__(self, settings: Settings) -> None:
        given = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
        passwords = [password for value in given for password in _URL_PASSWORD.findall(value)]
        known = {*given, *passwords, *map(unquote, passwords)}
        self._known = sorted((secret for secret in known if len(secret) >= _MIN_SECRET_LENGTH), key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, _MASK)
        for pattern in _PATTERNS:
            text = re.sub(pattern, rf"\1{_MASK}", text)
        return text
