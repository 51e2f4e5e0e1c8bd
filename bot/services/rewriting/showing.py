"""Lays stored answers over a card, and notes that the missing ones are wanted. It never calls a model."""

from dataclasses import replace

from bot.access import Audience
from bot.analysis.periods import code_of
from bot.clock import Clock
from bot.reports.card import Card
from bot.reports.overlay import Overlay
from bot.reports.profile import Profile
from bot.store import model_answers as store
from bot.store.database import Database
from config.settings import Settings


def overlay_for(profile: Profile, settings: Settings) -> Overlay:
    assert settings.model
    return Overlay(profile, settings.model, with_ratings=settings.review_diffs and profile.quality is not None)


class Rewrites:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock

    async def over(self, card: Card, audience: Audience) -> Card:
        if not self._settings.model:
            return card
        profile, now = card.profile, self._clock()
        overlay = overlay_for(profile, self._settings)
        request = store.Request(profile.person.id, code_of(profile.period), audience.sees_private)
        async with self._database.reading() as connection:
            attempts = await store.load_attempts(connection, overlay.keys)
            lacking = any(store.is_due(attempts.get(piece.key), now) for piece in overlay.wanted)
            unnoted = lacking and not await store.is_requested(connection, request)
        if unnoted:
            async with self._database.writing() as connection:
                await store.add_request(connection, request, now)
        answers = {key: attempt.answer for key, attempt in attempts.items() if attempt.answer}
        return replace(card, profile=overlay.rewritten(answers))
