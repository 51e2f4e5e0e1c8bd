"""Answers taken from the card, so that the two never disagree."""

from dataclasses import replace

from bot.analysis.quality import QualityMeasure
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.context import MAX_LISTED, AnswerContext, rest_of
from bot.writing.nouns import describe_score
from bot.writing.prose import cite, joined, pluralize, prose, strong


async def skills(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    by_sha = {entry.sha: entry for entry in entries}
    profile = await context.data.profile(context.query, brief=True)
    shown = {name: own for name, shas in profile.skills.items() if (own := [by_sha[s] for s in shas if s in by_sha])}
    if not shown:
        return context.answer(prose(context.landed(len(entries)), ", which show no skill that I know."), entries)
    lines = [
        prose(strong(name), f" · {context.amount(len(own))}", cite(await context.data.commits(own[:2])))
        for name, own in list(shown.items())[:MAX_LISTED]
    ]
    evidence = {entry.sha for own in shown.values() for entry in own}
    lead = prose(f"{context.subject}’s commits", context.scope(), " show these skills, the strongest first:")
    listing = AnswerList([*lines, *rest_of(len(shown), len(lines))])
    return context.answer(lead, [entry for entry in entries if entry.sha in evidence], listing, value=len(shown))


async def collaborators(context: AnswerContext) -> Answer:
    network = (await context.data.profile(context.query, brief=True)).network
    sharing = pluralize(network.shared_repositories, "other person", "other people")
    others = f"{sharing} landed commits in the same repositories."
    if not network.collaborators:
        return context.answer(
            prose(f"I see nobody who worked closely with {context.subject}", context.scope(), f". {others}"), []
        )
    lines = [joined([strong(other.name), other.reason], " · ") for other in network.collaborators]
    lead = prose(f"{context.subject} worked most closely with these people", context.scope(), ":")
    people = (context.known.directory.by_id(other.id) for other in network.collaborators)
    shas = dict.fromkeys(sha for other in network.collaborators for sha in other.written_together)
    return Answer(lead, [AnswerList(lines), prose(others)], None, list(filter(None, people)), list(shas))


async def quality(context: AnswerContext) -> Answer:
    if not context.shows_quality:
        return Answer(
            prose("I do not show quality or AI usage here; where they are open to you, ask me privately."),
            answered=False,
        )
    measured = (await context.data.profile(context.query)).quality
    if not (measured and measured.scores):
        return Answer(
            prose(f"I have no basis for measuring {context.subject}’s commits", context.scope(), "."), answered=False
        )
    lines = [
        prose(
            strong("Declared AI usage" if measure is QualityMeasure.AI_USAGE else measure.title()),
            f" · {describe_score(score)}",
        )
        for measure, score in measured.scores.items()
    ]
    lead = prose(f"Measures of {context.subject}’s commits", context.scope(), ", from history alone:")
    caveat = prose("They describe commits, not the person. On the card, Why these numbers shows each commit’s part.")
    shas = dict.fromkeys(finding.sha for score in measured.scores.values() for finding in reversed(score.findings))
    return replace(context.answer(lead, [], AnswerList(lines), caveat), shas=list(shas))
