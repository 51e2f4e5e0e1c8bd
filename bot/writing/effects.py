"""Finds the measured effect that a commit's author states."""

import re

from bot.analysis.messages import body_lines
from bot.records import Commit

_MAX_LENGTH = 140
_CHARACTERS_READ = 3000
_MEASURE = re.compile(r"\d ?(?:%|[x×]\b|×|(?:[mµun]?s|[KMG]i?B|seconds|minutes)\b)")
_GAIN = re.compile(
    r"\b(?:faster|speed(?:s | |-)?up|reduc|improv|sav(?:e|ing)|decreas|drop(?:s|ped)|cuts?\b)", re.IGNORECASE
)
# A hope is no effect, and a log line or a formula is no sentence.
_UNFIT = re.compile(
    r"\b(?:not|no|may|might|could|should|would|will|expect\w*|hope\w*|aim\w*|goal|todo|if|revert\w*)\b|[|=<>\[\]{}“”]|http|:$",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<!\w)\*+|\*+(?!\w)")
_BREAK = re.compile(r"\n\n+|\n(?:[*•-]|\d+[.)]) +|(?<=[.!?])\s+(?=[A-Z])")


def stated_effect(commit: Commit) -> str | None:
    """A whole sentence of the body, to be quoted, so that a figure keeps its conditions."""
    body = commit.body[:_CHARACTERS_READ]
    if not _MEASURE.search(body):
        return None
    pieces = _BREAK.split("\n" + "\n".join(body_lines(body)))
    whole = pieces if len(commit.body) <= _CHARACTERS_READ else pieces[:-1]
    sentences = (" ".join(_EMPHASIS.sub("", piece).split()).strip("-. ") for piece in whole)
    return next(filter(_states_a_gain, sentences), None)


def _states_a_gain(sentence: str) -> bool:
    if len(sentence) > _MAX_LENGTH or sentence.count(" ") < 3 or _UNFIT.search(sentence):
        return False
    return bool(_MEASURE.search(sentence) and _GAIN.search(sentence))
