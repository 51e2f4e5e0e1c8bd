"""The health check of a container. It imports little, since it runs every few seconds."""

import sys
from http.client import HTTPConnection

from config.loading import BadSettings, load_settings

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def is_alive() -> bool:
    """Whether this machine's process answers at /healthz."""
    try:
        settings = load_settings()
    except BadSettings as problem:
        sys.exit(str(problem))
    connection = HTTPConnection(_EVERY_INTERFACE.get(settings.host, settings.host), settings.port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
