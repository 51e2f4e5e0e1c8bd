"""Reports as JSON. These keys are public: add to them, and never change one. What is unknown is null."""

from typing import Any

from bot.analysis.quality import QualityMeasure, Score
from bot.questions.answer import Answer, AnswerList
from bot.records import OpenPull
from bot.reports.digest import Digest, Totals
from bot.reports.network import Network
from bot.reports.profile import Card, Month, Quality, RepositoryWork, mean_scores
from bot.services.questions.service import Exchange
from bot.writing.highlights import Highlight
from bot.writing.prose import plain
from handlers.markdown import to_markdown
from handlers.pages.review import review_document
from handlers.pages.work import as_text, month_work, told


def to_json(report: Card | Digest | Exchange) -> dict[str, Any]:
    if isinstance(report, Card):
        return profile_json(report)
    return digest_json(report) if isinstance(report, Digest) else answer_json(report.answer)


def profile_json(card: Card) -> dict[str, Any]:
    profile = card.profile
    person, tally, span = profile.person, profile.tally, profile.span
    several = len(profile.repository_names) > 1
    months = [_month(month, knows_lines=card.knows_lines, several=several) for month in profile.months]
    opening = [plain(profile.headline)] if profile.repository_names else []
    return {
        "person": {
            "id": person.id,
            "name": person.name,
            "login": person.login,
            "company": person.company,
            "avatar_url": person.avatar_url,
        },
        "period": {"start": span and span.start.isoformat(), "end": span and span.end.isoformat()},
        "summary": "\n".join([*opening, as_text(told(profile))]),
        "highlights": list(map(_highlight, profile.highlights)),
        "created": [{"repository": each.repository, "path": each.path, "sha": each.sha} for each in profile.created],
        "in_progress": None if card.in_progress is None else list(map(_open_pull, card.in_progress)),
        "totals": {
            "commits": tally.commits,
            "co_authored": card.co_authored,
            "features": tally.features,
            "bugs": tally.bugs,
            "feature_share": tally.feature_share,
            "lines": tally.lines if card.knows_lines else None,
            "active_months": len(months),
            "pull_requests": card.pull_requests,
            "reviews": card.reviews,
        },
        "months": months,
        "repositories": [_repository(work) for work in profile.repositories],
        "languages": list(profile.languages),
        "skills": list(profile.skills),
        "network": _network(profile.network),
        "quality": _quality(profile.quality) if profile.quality else None,
        "model_rated": mean_scores(profile.ratings) | {"basis": len(profile.ratings)} if profile.ratings else None,
    }


def _month(month: Month, *, knows_lines: bool, several: bool) -> dict[str, Any]:
    return {
        "month": month.period.code,
        "commits": month.tally.commits,
        "features": month.tally.features,
        "bugs": month.tally.bugs,
        "lines": month.tally.lines if knows_lines else None,
        "summary": as_text(month_work(month, several=several)),
        "highlights": list(map(_highlight, month.highlights)),
        "skills": list(month.skills),
        "shas": [commit.sha for commit in month.commits],
    }


def _highlight(highlight: Highlight) -> dict[str, Any]:
    return {
        "title": highlight.title,
        "label": highlight.label,
        "detail": highlight.detail.text if highlight.detail else None,
        "kind": highlight.kind,
        "repository": highlight.repository,
        "pull_request": highlight.pull_request,
        "url": highlight.references[0].url,
        "shas": highlight.shas,
        "people": highlight.people,
    }


def _open_pull(pull: OpenPull) -> dict[str, Any]:
    return {
        "title": pull.title,
        "repository": pull.repository,
        "pull_request": pull.number,
        "url": pull.url,
        "opened": pull.opened_at.isoformat(),
    }


def _repository(work: RepositoryWork) -> dict[str, Any]:
    return {
        "name": work.name,
        "commits": work.commits,
        "first_month": f"{work.first_month:%Y-%m}",
        "last_month": f"{work.last_month:%Y-%m}",
        "active_months": work.active_months,
        "languages": list(work.languages),
        "skills": list(work.skills),
    }


def _network(network: Network) -> dict[str, Any]:
    return {
        "shared_repositories": network.shared_repositories,
        "organization": network.organization,
        "same_organization": network.same_organization,
        "collaborators": [{"name": each.name, "reason": plain(each.reason)} for each in network.collaborators],
    }


def _quality(quality: Quality) -> dict[str, Any]:
    scores = {measure: quality.scores.get(measure, Score(())) for measure in QualityMeasure}
    return {
        measure.value: {"score": score.percent, "basis": score.basis, "small_sample": score.is_small_sample}
        for measure, score in scores.items()
    }


def digest_json(digest: Digest) -> dict[str, Any]:
    return {
        "period": {"start": digest.period.start.isoformat(), "end": digest.period.end.isoformat()},
        "summary": plain(digest.headline),
        "lead": plain(digest.lead) or None,
        "highlights": list(map(_highlight, digest.highlights)),
        "releases": [
            {"name": name, "repository": repository, "date": day.isoformat(), "url": url}
            for name, repository, day, url in digest.releases
        ],
        "totals": _totals(digest.totals),
        "previous_totals": digest.before and _totals(digest.before),
        "newcomers": [credit.name for credit in digest.newcomers],
        "thanks": digest.thanked,
        "repositories": digest.repositories,
        "stale": [repository.name for repository in digest.stale],
    }


def _totals(totals: Totals) -> dict[str, int]:
    tally = totals.tally
    return {
        "commits": tally.commits,
        "contributors": totals.contributors,
        "features": tally.features,
        "bugs": tally.bugs,
        "lines": tally.lines,
    }


def answer_json(answer: Answer) -> dict[str, Any]:
    return {
        "answered": answer.answered,
        "text": to_markdown(review_document(answer.review)) if answer.review else _text(answer),
        "value": answer.value,
        "people": [person.name for person in answer.people],
        "shas": list(answer.shas),
        "read_as": answer.read_as or None,
        "suggestions": [suggestion.question for suggestion in answer.suggestions],
    }


def _text(answer: Answer) -> str:
    lines = [plain(answer.lead)]
    for part in answer.body:
        lines += [f"- {plain(item)}" for item in part.items] if isinstance(part, AnswerList) else [plain(part)]
    return "\n".join([*lines, *(f"- {plain(each.detail)}" for each in answer.suggestions if each.detail)])
