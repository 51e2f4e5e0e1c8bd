"""Where settings come from, and what a wrong one says."""

from pathlib import Path

import pytest

from config.loading import BadSettings, load_settings


def test_the_defaults_are_utc_and_loopback_whatever_the_machine_says(monkeypatch):
    for name, value in {"TZ": "Asia/Tokyo", "HOST": "machine.test", "PORT": "1", "REDIS_URL": ""}.items():
        monkeypatch.setenv(name, value)
    settings = load_settings()
    assert (str(settings.timezone), settings.host, settings.port, settings.redis_url) == (
        "UTC",
        "127.0.0.1",
        3000,
        None,
    )


def test_the_environment_beats_dotenv_which_beats_the_file(monkeypatch):
    Path("commitcard.toml").write_text('port = 1\ncommand = "file"\nadmins = ["U1"]\nslack_bot_token = "file"\n')
    Path(".env").write_text("\ufeffCOMMITCARD_PORT=2\nCOMMITCARD_COMMAND=dotenv\nSLACK_BOT_TOKEN=dotenv\nOTHER=1\n")
    monkeypatch.setenv("COMMITCARD_PORT", "3")
    settings = load_settings()
    assert (settings.port, settings.command, settings.admins) == (3, "/dotenv", ("U1",))
    assert settings.slack_bot_token.get_secret_value() == "dotenv"


def test_the_file_takes_a_variables_name_too():
    Path("commitcard.toml").write_text('COMMITCARD_TIMEZONE = "Europe/Oslo"\nGITHUB_TOKEN = "hunter2"\n')
    settings = load_settings()
    assert (str(settings.timezone), settings.github_token.get_secret_value()) == ("Europe/Oslo", "hunter2")
    assert "hunter2" not in repr(settings)


def test_a_list_is_separated_by_commas(monkeypatch):
    monkeypatch.setenv("COMMITCARD_BOTS", "Release Train, ci@acme.test,")
    assert load_settings().bots == ("Release Train", "ci@acme.test")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COMMITCARD_TIMEZONE", "Mars/Olympus"),
        ("COMMITCARD_TIMEZONE", "Europe"),
        ("COMMITCARD_PORT", "70000"),
        ("COMMITCARD_COMMAND", "/two words"),
        ("COMMITCARD_REFRESH_MINUTES", "0"),
        ("COMMITCARD_REFRESH_MINUTES", "inf"),
        ("COMMITCARD_GITHUB_URL", "hub.test"),
        ("COMMITCARD_OFFLINE", "perhaps"),
        ("REDIS_URL", "cache.test:hunter2"),
    ],
)
def test_a_wrong_setting_is_named_and_a_secret_is_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(BadSettings, match=f"^{name} is not valid") as problem:
        load_settings()
    assert "hunter2" not in str(problem.value)


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("commitcard.toml", b"port = ", "cannot be read"),
        ("commitcard.toml", b"timezon = 'UTC'", "no setting called timezon"),
        (".env", "COMMITCARD_BOTS=Zoë".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_broken_file_is_explained(file, content, problem):
    Path(file).write_bytes(content)
    with pytest.raises(BadSettings, match=problem):
        load_settings()
