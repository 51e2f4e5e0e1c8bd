"""Typed settings, and the rules that their values must meet."""

import json
import re
import tomllib
from datetime import timedelta
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, SecretStr, ValidationInfo, model_validator
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

PREFIX = "COMMITCARD_"
DOTENV, TOML = Path(".env"), Path("commitcard.toml")
_QUOTES = ('""', "''", "“”", "‘’")


class LlmProtocol(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"


_HOSTED = {LlmProtocol.OPENAI: "https://api.openai.com/v1", LlmProtocol.ANTHROPIC: "https://api.anthropic.com"}


class LlmAddress(NamedTuple):
    protocol: LlmProtocol
    name: str
    url: str


def llm_address(model: str, url: str | None) -> LlmAddress:
    """Parse the model's name and URL. A name may hold colons of its own, as `qwen3:8b` does."""
    prefix, _, name = model.partition(":")
    if prefix.lower() not in _HOSTED:
        prefix, name = LlmProtocol.OPENAI, model if url else ""
    if not name:
        raise ValueError("it must be openai:NAME or anthropic:NAME, or a name with COMMITCARD_MODEL_URL set")
    protocol = LlmProtocol(prefix.lower())
    if url and protocol is LlmProtocol.ANTHROPIC:
        url = url.removesuffix("/v1")  # that SDK adds it
    return LlmAddress(protocol, name, url or _HOSTED[protocol])


def _split_list(value: object) -> object:
    """Split a list at its commas. It may be written with or without brackets and quotes."""
    if not isinstance(value, str):
        return value
    is_bracketed = re.fullmatch(r"\[[^\]]*\]|\[\s*[\"'].*\]", value)
    items = (item.strip().strip("\"'") for item in (value[1:-1] if is_bracketed else value).split(","))
    return [item for item in items if item]


def _web_address(value: str) -> str:
    if not re.match(r"https?://[^/\s]|file:///", value):
        raise ValueError("it must start with https:// or http://")
    return value.rstrip("/")


def _redis_address(value: SecretStr) -> SecretStr:
    if not value.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("it must start with redis://, rediss:// or unix://")
    try:
        urlsplit(value.get_secret_value()).port  # noqa: B018 - reading it checks it
    except ValueError:
        raise ValueError("its port must be a number, and any / or # in its password percent-encoded") from None
    return value


def _token(value: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", value.get_secret_value()):
        raise ValueError("it holds a space or a stray character; copy it again")
    return value


def _slash_command(value: str) -> str:
    if not re.fullmatch(r"/?[a-z0-9_-]{1,31}", value):
        raise ValueError("it must be one word of up to 31 lower-case letters, digits, - and _")
    return "/" + value.removeprefix("/")


def _json_table(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError('it must be JSON such as {"Billing": ["invoice", "ledger/"]}') from None


def _skill_name(value: str) -> str:
    # The name travels in a Slack menu's value, which holds 150 characters in all.
    if not 0 < len(quote(value, safe=" ")) <= 72:
        raise ValueError("each skill needs a short name")
    return value


def _model(value: str, earlier: ValidationInfo) -> str:
    llm_address(value, earlier.data.get("model_url"))
    return value


def _unprefixed(name: str) -> Any:
    """Declare an optional setting that other programs know by this name too. It may also be given with the prefix."""
    return Field(default=None, validation_alias=AliasChoices(name, PREFIX + name))


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_list)]
OwnSkills = Annotated[dict[Annotated[str, AfterValidator(_skill_name)], Names], NoDecode, BeforeValidator(_json_table)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Token = Annotated[SecretStr, AfterValidator(_token)]
RedisAddress = Annotated[SecretStr, AfterValidator(_redis_address)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        str_strip_whitespace=True,
    )

    slack_bot_token: Token | None = _unprefixed("SLACK_BOT_TOKEN")
    slack_app_token: Token | None = _unprefixed("SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = _unprefixed("SLACK_SIGNING_SECRET")
    slack_api_url: WebAddress = "https://slack.com/api"
    command: Annotated[str, AfterValidator(_slash_command)] = "/profile"
    admins: Names = ()

    github_token: Token | None = _unprefixed("GITHUB_TOKEN")
    github_app_id: str | None = _unprefixed("GITHUB_APP_ID")
    github_app_private_key: SecretStr | None = _unprefixed("GITHUB_APP_PRIVATE_KEY")
    github_app_installation_id: int | None = _unprefixed("GITHUB_APP_INSTALLATION_ID")
    github_webhook_secret: SecretStr | None = _unprefixed("GITHUB_WEBHOOK_SECRET")
    github_api_url: WebAddress | None = None
    # Following the API's address keeps a company's token from going to github.com for want of a setting.
    github_url: WebAddress = Field(default_factory=lambda given: web_url_beside(given.get("github_api_url")))
    clone_limit_mb: float | None = Field(default=None, ge=0)
    look_ups_per_hour: int = Field(default=60, ge=1)
    look_up_disk_mb: float = Field(default=5000, ge=0)
    repository_limit_mb: float = Field(default=20_000, gt=0)
    offline: bool = False

    database_url: SecretStr | None = _unprefixed("DATABASE_URL")
    redis_url: RedisAddress | None = _unprefixed("REDIS_URL")
    data_dir: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        default_factory=lambda: user_data_path("commitcard", appauthor=False)
    )

    host: str = "127.0.0.1"
    port: int = Field(default=3000, ge=0, le=65535)
    refresh_minutes: float = Field(default=15, gt=0, le=525_600)

    model_url: WebAddress | None = None
    model: Annotated[str, AfterValidator(_model)] | None = None
    model_api_key: SecretStr | None = None
    model_daily_tokens: int = Field(default=500_000, ge=0)
    model_max_tokens: int = Field(default=4000, gt=0)
    model_timeout_seconds: float = Field(default=120, gt=0)
    review_diffs: bool = False

    search_by_meaning: bool = True
    search_model: str = "Xenova/all-MiniLM-L6-v2"

    timezone: ZoneInfo = ZoneInfo("UTC")
    bots: Names = ()
    ai_tools: Names = ()
    skills: OwnSkills = {}
    quality: Literal["everyone", "person", "nobody"] = "everyone"
    debug: bool = False
    log_format: Literal["auto", "json", "text"] = "auto"

    @property
    def refresh_interval(self) -> timedelta:
        return timedelta(minutes=self.refresh_minutes)

    @property
    def reads_github(self) -> bool:
        return not self.offline and self.github_url.startswith("http")

    @property
    def has_github_credentials(self) -> bool:
        return self.reads_github and bool(self.github_token or self.github_app_id)

    @model_validator(mode="before")
    @classmethod
    def _unquote(cls, given: dict[str, Any]) -> dict[str, Any]:
        values = {name: unquoted(value) if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in values.items() if value != ""}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        dotenv = DotEnvSettingsSource(settings_cls, env_file=DOTENV, env_file_encoding=encoding_of(DOTENV))
        # The library's TOML source takes no encoding, and knows a setting by one name only.
        toml = {field: value for name, value in read_toml().items() if (field := field_named(name, in_toml=True))}
        return init_settings, env_settings, dotenv, InitSettingsSource(settings_cls, toml)


@cache
def variables() -> dict[str, str]:
    """Return each setting's name in the environment, with its field."""
    fields = Settings.model_fields
    return {("" if field.validation_alias else PREFIX) + name.upper(): name for name, field in fields.items()}


def web_url_beside(api_url: str | None) -> str:
    if api_url is None:
        return "https://github.com"
    return api_url.removesuffix("/api/v3") if api_url.endswith("/api/v3") else api_url.replace("://api.", "://", 1)


def field_named(name: str, *, in_toml: bool = False) -> str | None:
    """Return the field that a name in the environment or a file sets. TOML may leave the prefix out."""
    name = name.upper().replace("-", "_") if in_toml else name.upper()
    spellings = (name, name.removeprefix(PREFIX), PREFIX + name if in_toml else name)
    return next(filter(None, map(variables().get, spellings)), None)


def unquoted(value: str) -> str:
    """Strip spaces and quotes. `docker run --env-file` passes quotes on, and a word processor curls them."""
    value = value.strip().strip("\u200b")
    return value[1:-1].strip() if len(value) > 1 and value[0] + value[-1] in _QUOTES else value


def encoding_of(file: Path) -> str:
    """Return the codec that a file's byte-order mark names, or UTF-8. PowerShell's `>` writes UTF-16."""
    return json.detect_encoding(file.read_bytes() if file.is_file() else b"")


def read_text(file: Path) -> str:
    # Some people call their virtual environment .env.
    return file.read_text(encoding_of(file)) if file.is_file() else ""


def read_toml() -> dict[str, Any]:
    return tomllib.loads(read_text(TOML).replace("\u00a0", " "))
