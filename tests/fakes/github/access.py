"""Who is asking, what they may see, and how much of their budget is left."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes.github.world import User

APP_ID = 4242
TOKEN_REFUSED = "The organization has an IP allow list enabled, and your IP address is not permitted."


class Refusal(Exception):
    def __init__(self, status, message, *, headers=None, errors=None):
        self.status, self.headers = status, headers or {}
        self.body = {"message": message, "documentation_url": "https://docs.github.com/rest"}
        self.body |= {"errors": errors} if errors else {}


@dataclass(frozen=True)
class Caller:
    kind: str  # anonymous, user, installation, or app for a JWT
    owner: User | None = None
    expires_at: datetime | None = None

    def sees(self, repository):
        may_read = not repository.private or self.kind == "user" or repository.owner is self.owner
        return may_read and not self.is_refused(repository)

    def is_refused(self, repository):
        return repository.owner.refuses_tokens and self.kind != "anonymous"


@cache
def _app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def app_private_key():
    layout = serialization.PrivateFormat.TraditionalOpenSSL
    return _app_key().private_bytes(serialization.Encoding.PEM, layout, serialization.NoEncryption()).decode()


class Access:
    def __init__(self, clock, token):
        self._clock = clock
        self.tokens = {token: Caller("user")}
        self.installations = {}
        self.issued = []

    def caller(self, token):
        if token is None:
            return Caller("anonymous")
        if token.startswith("eyJ") and _is_app_jwt(token):
            return Caller("app")
        caller = self.tokens.get(token)
        if caller is None or (caller.expires_at and caller.expires_at <= self._clock.now()):
            raise Refusal(401, "Bad credentials")
        return caller

    def issue(self, installation_id):
        token = f"ghs_fake.installation.token.{len(self.issued)}"
        expires_at = self._clock.now() + timedelta(hours=1)
        self.tokens[token] = Caller("installation", self.installations[installation_id], expires_at)
        self.issued.append(token)
        return token, expires_at


def _is_app_jwt(token):
    try:
        claims = jwt.decode(token, _app_key().public_key(), ["RS256"], options={"require": ["iat", "exp", "iss"]})
    except jwt.PyJWTError:
        return False
    return str(claims["iss"]) == str(APP_ID) and claims["exp"] <= time.time() + 600


class Meter:
    """Primary rate limits. Emptying `limits` turns them off, as Enterprise Server does by default."""

    def __init__(self, clock):
        self._clock, self._windows = clock, {}
        self.limits = {"core": 5000, "graphql": 5000, "search": 30, "anonymous core": 60, "anonymous search": 10}

    def spend(self, caller, resource, cost=1):
        """Whether the request is allowed, and the headers that report the budget."""
        limit = self.limits.get(f"anonymous {resource}" if caller.kind == "anonymous" else resource)
        if limit is None:
            return True, {}
        key, now = (caller.kind, caller.owner, resource), self._clock.now().timestamp()
        used, reset = self._windows.get(key, (0, 0))
        if now >= reset:
            used, reset = 0, int(now) + (60 if resource == "search" else 3600)
        allowed = used + cost <= limit
        used += cost if allowed else 0
        self._windows[key] = used, reset
        return allowed, budget_headers(resource, limit, used, reset)


def budget_headers(resource, limit, used, reset):
    values = {"limit": limit, "remaining": limit - used, "used": used, "reset": int(reset), "resource": resource}
    return {f"x-ratelimit-{name}": str(value) for name, value in values.items()}
