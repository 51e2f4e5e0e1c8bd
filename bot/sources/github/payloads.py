"""The base of the models at the edge. They declare only what we use, so other fields are free to change."""

import logging
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from bot.sources.github.errors import Unavailable

logger = logging.getLogger(__name__)


class Payload(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True, defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            logger.warning("GitHub sent something unexpected: %s", error)
            raise Unavailable from None

    @classmethod
    def parse_each(cls, data: object) -> list[Self]:
        if not isinstance(data, list):
            raise Unavailable
        return [cls.parse(item) for item in data]
