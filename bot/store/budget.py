"""The day's spending on a language model, which every process shares."""

from datetime import date

from sqlalchemy import update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import insert_new
from bot.store.tables.model import model_spending


async def reserve_tokens(connection: AsyncConnection, day: date, tokens: int, budget: int) -> bool:
    """Whether they fitted. One statement tests and adds, so two workers cannot both take the last of it."""
    await connection.execute(insert_new(connection, model_spending).values(day=day, tokens=0))
    total = model_spending.c.tokens + tokens
    fitting = update(model_spending).where(model_spending.c.day == day, total <= budget)
    return bool((await connection.execute(fitting.values(tokens=total))).rowcount)


async def adjust_tokens(connection: AsyncConnection, day: date, difference: int) -> None:
    of_the_day = update(model_spending).where(model_spending.c.day == day)
    await connection.execute(of_the_day.values(tokens=model_spending.c.tokens + difference))
