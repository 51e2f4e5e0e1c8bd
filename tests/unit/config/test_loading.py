"""Settings as people save and mistype them, and the documents that list them."""

import re
from pathlib import Path

import pytest

from config.loading import BadSettings, load_settings, near_miss_warnings
from config.settings import variables

ROOT = Path(__file__).parents[3]
FILES = {
    ".env": "COMMITCARD_TIMEZONE=Europe/Oslo\n# Zoë's\nSLACK_BOT_TOKEN=xoxb-1\nCOMMITCARD_BOTS=Zoë, ci[bot]\n",
    "commitcard.toml": 'timezone = "Europe/Oslo"\nslack_bot_token = "xoxb-1"\nbots = ["Zoë", "ci[bot]"]\n',
}


def assert_understood():
    settings = load_settings()
    understood = (str(settings.timezone), settings.slack_bot_token.get_secret_value(), settings.bots)
    assert understood == ("Europe/Oslo", "xoxb-1", ("Zoë", "ci[bot]"))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n\n  ", "\u00a0\n"])
def test_any_editor_may_save_it(name, encoding, newline):
    Path(name).write_bytes(FILES[name].replace("\n", newline).encode(encoding))
    assert_understood()


@pytest.mark.parametrize("form", ["export {}={!r}", '{} = "{}"', "{}={}  # as agreed", "{}=“{}”", '{}=" {} "'])
def test_a_line_may_be_written_in_any_usual_way(form):
    pairs = [line.split("=") for line in FILES[".env"].splitlines() if "=" in line]
    Path(".env").write_text("\n".join(["not ours at all", *(form.format(*pair) for pair in pairs)]))
    assert_understood()


def test_quotes_that_docker_leaves_in_the_environment_are_dropped(monkeypatch):
    monkeypatch.setenv("COMMITCARD_TIMEZONE", '"Europe/Oslo"\r')
    monkeypatch.setenv("SLACK_BOT_TOKEN", "'xoxb-1'")
    monkeypatch.setenv("COMMITCARD_BOTS", '["Zoë", "ci[bot]"]')
    assert_understood()


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (".env", "COMMITCARD_TIME_ZONE=UTC", "COMMITCARD_TIME_ZONE (in .env); did you mean COMMITCARD_TIMEZONE?"),
        (".env", "COMMITCARD_COLOUR=red", "COMMITCARD_COLOUR (in .env); docs/settings.md"),
        (".env", "SLACK_BOT_TOKEN: hunter2", "write it as SLACK_BOT_TOKEN=value"),
        (".env", 'SLACK_BOT_TOKEN="hunter2', "write it as SLACK_BOT_TOKEN=value"),
        (".env", "SLACK_BOT_TOKEN=xoxb- hunter2", "SLACK_BOT_TOKEN is not valid (in .env)"),
        (".env", "REDIS_URL=redis://:hunter2/x@cache.test", "percent-encoded"),
        (".env", "COMMITCARD_TIMEZONE=europe/olso", "did you mean Europe/Oslo?"),
        (".env", "COMMITCARD_TIMEZONE=New York", "did you mean America/New_York?"),
        (".env", "COMMITCARD_DEBUG=ture", "true or false; did you mean true?"),
        ("commitcard.toml", "log_format = 'jsno'", "did you mean json?"),
        (
            "commitcard.toml",
            "refresh_minutes = '5 min'",
            "REFRESH_MINUTES is not valid (in commitcard.toml)",
        ),
        ("commitcard.toml", "refesh_minutes = 5", "did you mean refresh_minutes?"),
        ("commitcard.toml", "[commitcard]\nport = 1", "with no [commitcard] above it"),
    ],
)
def test_a_mistake_names_itself_and_no_secret(name, text, complaint):
    Path(name).write_text(text)
    with pytest.raises(BadSettings, match=re.escape(complaint)) as problem:
        load_settings()
    assert "hunter2" not in str(problem.value)


def test_a_misspelt_variable_is_refused_and_other_programs_are_left_alone(monkeypatch):
    for name in ("COMMITCARD_BOT_SERVICE_PORT", "COMMITCARD_PORT_80_TCP", "COMMITCARD_IMAGE", "GITLAB_TOKEN", "PORT"):
        monkeypatch.setenv(name, "1")
    assert (load_settings().port, near_miss_warnings()) == (3000, [])
    monkeypatch.setenv("COMMITCARD_OFLINE", "1")
    with pytest.raises(BadSettings, match=r"did you mean COMMITCARD_OFFLINE\?"):
        load_settings()


@pytest.mark.parametrize("name", ["GITHUB_TOKN", "GITHUB_TOKNE", "GITHUB_TOKENS", "GITHUB_TOKE", "GUTHUB_TOKEN"])
def test_a_near_miss_that_may_be_another_programs_is_only_doubted(monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert near_miss_warnings() == [f"{name} in the environment is not a setting; did you mean GITHUB_TOKEN?"]
    monkeypatch.setenv("GITHUB_TOKEN", "1")
    assert near_miss_warnings() == []


def documented():
    return dict(re.findall(r"^\| `(\w+)` \|([^|]*)\|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))


def test_the_manual_lists_every_setting():
    assert sorted(documented()) == sorted(variables())


def test_the_manual_gives_the_real_defaults(monkeypatch):
    monkeypatch.delenv("COMMITCARD_OFFLINE")
    monkeypatch.delenv("COMMITCARD_SEARCH_BY_MEANING")
    defaults = load_settings().model_dump()
    for name, cell in documented().items():
        if value := re.fullmatch(r" `(.+)` ", cell):
            monkeypatch.setenv(name, value[1])
        elif not cell.strip():
            assert not defaults[variables()[name]], f"{name} has a default"
    assert load_settings().model_dump() == defaults


def test_the_example_loads_as_it_is_and_with_every_line_switched_on():
    example = (ROOT / ".env.example").read_text()
    Path(".env").write_text(example)
    assert load_settings().slack_bot_token is None
    Path(".env").write_text(re.sub(r"^# (?=\w+=)", "", example, flags=re.MULTILINE))
    assert load_settings().redis_url
    assert set(re.findall(r"^(?:# )?(\w+)=", example, re.MULTILINE)) - {"POSTGRES_PASSWORD"} <= set(variables())


def test_another_programs_lines_in_dotenv_set_nothing():
    Path(".env").write_text("PORT=8080\nhost=example.test\nDEBUG=1\n")
    settings = load_settings()
    assert (settings.port, settings.host, settings.debug) == (3000, "127.0.0.1", False)


def test_a_token_may_have_the_prefix_too(monkeypatch):
    Path(".env").write_text("COMMITCARD_SLACK_BOT_TOKEN=xoxb-1\nGITHUB_TOKEN=file\n")
    monkeypatch.setenv("COMMITCARD_GITHUB_TOKEN", "environment")
    settings = load_settings()
    assert settings.slack_bot_token.get_secret_value() == "xoxb-1"
    assert settings.github_token.get_secret_value() == "environment"
