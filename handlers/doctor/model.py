"""A check of the language model, at the cost of one short answer."""

from pydantic import BaseModel

from bot.services.assembly import Services
from handlers.doctor.findings import Finding, Mark


class Greeting(BaseModel):
    word: str


async def check_model(services: Services) -> Finding:
    if services.model is None:
        return Finding(Mark.OFF, "The built-in writer is used; set COMMITCARD_MODEL to add a language model.")
    await services.model.ask(Greeting, "Answer with the word that you are given.", "hello", most_tokens=200)
    return Finding(Mark.OK, f"{services.settings.model} answers in the form asked for.")
