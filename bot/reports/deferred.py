"""Parts of a report that are written only when someone reads them. A card shows few of its months and commits."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_args

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

T = TypeVar("T")


class Deferred(Generic[T]):
    """Compares, and is stored in a shared cache, as its value."""

    __slots__ = ("_work",)

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work

    @staticmethod
    def of(value: T) -> "Deferred[T]":
        return Deferred(lambda: value)

    def get(self) -> T:
        value = self._work()
        self._work = lambda: value  # which also lets go of the commits that it was written from
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deferred) and self.get() == other.get()

    def __hash__(self) -> int:
        return hash(self.get())

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        value = handler.generate_schema(get_args(source)[0])
        as_value = core_schema.plain_serializer_function_ser_schema(cls.get, return_schema=value)
        return core_schema.no_info_after_validator_function(cls.of, value, serialization=as_value)
