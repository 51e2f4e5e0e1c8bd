"""Commands that rate an answer, and that show admins what went wrong."""

from dataclasses import replace

from bot.analysis.periods import day_label
from bot.records import Verdict
from bot.services.feedback import KEPT_FOR
from bot.writing.prose import joined, pluralize, prose, strong
from handlers.commands.context import Context, Routes
from handlers.commands.types import RateAnswer, ShowFeedback
from handlers.pages.elements import Bullets, Button, Controls, Heading, Note, Page, paged, paragraph

_LABELS = {Verdict.HELPFUL: "marked helpful", Verdict.WRONG: "marked wrong", Verdict.NOT_UNDERSTOOD: "not understood"}


async def rate(command: RateAnswer, context: Context) -> Page:
    is_own = command.asker == context.viewer.id
    keep_text = command.keep_text and is_own
    await context.services.feedback.record(
        context.viewer, command.verdict, command.question, command.read_as, keep_text=keep_text
    )
    if keep_text:
        news = f"Admins can read your question for {KEPT_FOR.days} days, without your name."
        return Page(news, [paragraph(news), Controls([Button("Take it back", replace(command, keep_text=False))])])
    if command.verdict is Verdict.HELPFUL or not is_own:
        return Page.message("Thank you; that is counted.")
    news = "Thank you; that is counted. The question itself is not kept, unless you send it."
    return Page(news, [paragraph(news), Controls([Button("Send it to admins", replace(command, keep_text=True))])])


async def show(command: ShowFeedback, context: Context) -> Page:
    counts, questions = await context.services.feedback.report(context.viewer)
    totals = ", ".join(f"{counts[verdict]:,} {label}" for verdict, label in _LABELS.items())
    lines = [
        joined(
            [
                strong(f"“{each.question}”"),
                _LABELS[each.verdict],
                day_label(each.at),
                f"read as: {each.read_as}" if each.read_as else "",
            ],
            " · ",
        )
        for each in questions
    ]
    sent = Note(prose(f"{pluralize(len(lines), 'question')} sent. One is kept only if its asker chooses to send it."))
    listing = paged([Bullets(lines)], context.page_number(command.page), ShowFeedback) if lines else []
    title = "Feedback on answers"
    return Page(title, [Heading(title), paragraph(f"In the last {KEPT_FOR.days} days: {totals}."), sent, *listing])


ROUTES: Routes = {RateAnswer: rate, ShowFeedback: show}
