"""The image's health check, `python -m handlers.web.probe`: asks this machine's process for /healthz."""

import sys
from http.client import HTTPConnection

from config.settings import load_settings

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def is_alive() -> bool:
    settings = load_settings()
    connection = HTTPConnection(_EVERY_INTERFACE.get(settings.host, settings.host), settings.port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(not is_alive())
