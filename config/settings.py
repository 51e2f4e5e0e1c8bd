"""Typed settings, from the environment, `.env` and `commitcard.toml`, in that order."""

import json
import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, ValidationInfo
from pydantic_settings import BaseSettings, InitSettingsSource, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from config.github import web_url_beside
from config.model import model_address
from config.sources import PREFIX, BadSettings, read_settings


def _split_list(value: object) -> object:
    """Separated by commas, and written with or without a list's brackets and quotes."""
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
    model_address(value, earlier.data.get("model_url"))
    return value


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
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        str_strip_whitespace=True,
    )

    slack_bot_token: Token | None = Field(default=None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: Token | None = Field(default=None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(default=None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: WebAddress = "https://slack.com/api"
    command: Annotated[str, AfterValidator(_slash_command)] = "/profile"
    admins: Names = ()

    github_token: Token | None = Field(default=None, validation_alias="GITHUB_TOKEN")
    github_app_id: str | None = Field(default=None, validation_alias="GITHUB_APP_ID")
    github_app_private_key: SecretStr | None = Field(default=None, validation_alias="GITHUB_APP_PRIVATE_KEY")
    github_app_installation_id: int | None = Field(default=None, validation_alias="GITHUB_APP_INSTALLATION_ID")
    github_webhook_secret: SecretStr | None = Field(default=None, validation_alias="GITHUB_WEBHOOK_SECRET")
    github_api_url: WebAddress | None = None
    # Following the API's address keeps a company's token from going to github.com for want of a setting.
    github_url: WebAddress = Field(default_factory=lambda given: web_url_beside(given.get("github_api_url")))
    clone_limit_mb: float = Field(default=500, ge=0)
    look_ups_per_hour: int = Field(default=60, ge=1)
    look_up_disk_mb: float = Field(default=5000, ge=0)
    repository_limit_mb: float = Field(default=20_000, gt=0)
    offline: bool = False

    database_url: SecretStr | None = Field(default=None, validation_alias="DATABASE_URL")
    redis_url: RedisAddress | None = Field(default=None, validation_alias="REDIS_URL")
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
    model_timeout_seconds: float = Field(default=120, gt=0)
    review_diffs: bool = False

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

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        given = {field: each.value for field, each in read_settings(variables()).items()}
        return init_settings, InitSettingsSource(settings_cls, given)


def variables() -> dict[str, str]:
    """Each setting's name in the environment, with its field."""
    fields = Settings.model_fields
    return {str(field.validation_alias or PREFIX + name.upper()): name for name, field in fields.items()}


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        from config.complaints import complaints

        raise BadSettings(" ".join(complaints(invalid, variables()))) from None
