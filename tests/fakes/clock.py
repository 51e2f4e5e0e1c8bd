"""A clock that moves only when told to."""

from datetime import datetime, timedelta


class FakeClock:
    def __init__(self, now="2026-07-15T12:00Z"):
        self.set(now)

    def __call__(self):
        return self.now

    def set(self, moment):
        self.now = datetime.fromisoformat(moment)

    def advance(self, **amount):
        self.now += timedelta(**amount)
