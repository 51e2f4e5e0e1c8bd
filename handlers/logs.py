"""The log of `serve` and `worker`: a line of JSON for each event, or plain text for a person, and no secret in it."""

import json
import logging
import sys
from datetime import UTC, datetime

from bot import metrics
from config.redaction import Redactor
from config.settings import Settings
from handlers.sanitize import printable

_OWN_PACKAGES = ("bot", "handlers")


class LogFormat(logging.Formatter):
    def __init__(self, settings: Settings, *, as_json: bool) -> None:
        super().__init__()
        self._redact = Redactor(settings)
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        event = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._redact(record.getMessage()),
        }
        if job := getattr(record, "job", None):
            event["job"] = job
        if record.exc_info:
            event["traceback"] = self._redact(self.formatException(record.exc_info))
        if self._as_json:
            return json.dumps(event)
        lines = ["{time} {level} {logger}: {message}".format_map(event), *event.get("traceback", "").splitlines()]
        return "\n".join(map(printable, lines))


class _Counting(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        metrics.problems.labels(record.levelname.lower()).inc()


def start_logging(settings: Settings) -> None:
    output = logging.StreamHandler()
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    output.setFormatter(LogFormat(settings, as_json=as_json))
    # Libraries say more than they should below a warning: whole payloads, with what people typed.
    logging.basicConfig(level=logging.WARNING, handlers=[output, _Counting(logging.WARNING)], force=True)
    logging.captureWarnings(capture=True)
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(logging.DEBUG if settings.debug else logging.INFO)
