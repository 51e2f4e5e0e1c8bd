"""What a release wrote into buttons, and the lines that it took in Slack. Both lists only grow."""

from urllib.parse import quote_plus

import pytest

from handlers.commands.base import Command, Help
from handlers.commands.cards import AwaitLookUp, Export, Find, LookUpLogin, Share, Show, View
from handlers.commands.digests import ListSubscriptions, PreviewDigest, Subscribe, Unsubscribe
from handlers.commands.grammar import parse_command
from handlers.commands.home import Home, Prompt, Question
from handlers.commands.privacy import (
    Claim,
    Correct,
    CorrectCommit,
    Erase,
    Hide,
    Link,
    Merge,
    RefuseClaim,
    ShowLog,
    Split,
    Unhide,
    Unlink,
)
from handlers.commands.questions import Ask, AskAbout
from handlers.commands.teams import AddToTeam, DeleteTeam, ListTeams, RemoveFromTeam, ShowTeam
from handlers.commands.tracking import ReportSync, ReportWatch, Status, Track, Untrack

MARCH, QUARTER = "2026-03", "2026-01-01..2026-03-31"
STATE_JSON = (
    '{"last":{"want":"count","measure":"lines","person":7,"period":{"start":"2026-03-01","end":"2026-03-31"},'
    '"against":{"start":"2026-01-01","end":"2026-03-31"},"repositories":[2],"team":"web","kinds":["bug"],'
    '"topic":"paging","limit":8},"person":7,"period":{"start":"2026-03-01","end":"2026-03-31"},"repositories":[2],'
    '"team":"web","commit":"abc1234","awaits_person":true,"opening":true}'
)
STATE = STATE_JSON

BUTTONS = {
    "help?": Help(),
    "home?": Home(),
    "find?words=ada+lindqvist": Find("ada lindqvist"),
    "show?person=7": Show(7),
    "show?person=7&period=2026-03&view=history&page=2": Show(7, MARCH, View.HISTORY, 2),
    "show?person=7&view=why&topic=skill-CI%2FCD": Show(7, view=View.WHY, topic="skill-CI/CD"),
    "share?person=7&period=2026-01-01..2026-03-31": Share(7, QUARTER),
    "export?person=7&period=2026-03": Export(7, MARCH),
    "lookuplogin?login=adal&period=2026-03": LookUpLogin("adal", MARCH),
    "awaitlookup?login=adal&period=2026-03": AwaitLookUp("adal", MARCH),
    f"ask?question=which+ones%3F&memory={quote_plus(STATE_JSON)}": Ask("which ones?", STATE),
    f"askabout?memory={quote_plus(STATE_JSON)}": AskAbout(STATE),
    "previewdigest?words=team%3Aweb+2026-03&page=1": PreviewDigest("team:web 2026-03", 1),
    "unsubscribe?subscription=3": Unsubscribe(subscription=3),
    "prompt?question=link": Prompt(Question.LINK),
    "prompt?question=track": Prompt(Question.TRACK),
    "prompt?question=digest": Prompt(Question.DIGEST),
    "link?who=adal&user=U1": Link("adal", "U1"),
    "unlink?": Unlink(),
    "hide?who=person%3A7": Hide("person:7"),
    "unhide?": Unhide(),
    "erase?who=person%3A7&confirmed=True": Erase("person:7", confirmed=True),
    "correct?person=7&period=2026-03&page=2": Correct(7, MARCH, 2),
    "correctcommit?sha=abc1234&kind=bug": CorrectCommit("abc1234", kind="bug"),
    "correctcommit?sha=abc1234&ai=False": CorrectCommit("abc1234", ai=False),
    "split?person=7&alias=9": Split(7, 9),
    "merge?who=person%3A7&other=person%3A9": Merge("person:7", "person:9"),
    "claim?who=person%3A9": Claim("person:9"),
    "refuseclaim?person=9": RefuseClaim(9),
    "showlog?page=2": ShowLog(2),
    "status?page=2": Status(2),
    "reportsync?repository=2": ReportSync(2),
    "reportwatch?watch=2": ReportWatch(2),
}
LINES = {
    "help": Help(),
    "ada june 2026": Find("ada june 2026"),
    "ask who is new": Ask("who is new"),
    "who is new?": Ask("who is new?"),
    "digest": PreviewDigest(),
    "digest preview acme/api 2026-03": PreviewDigest("acme/api 2026-03"),
    "digest subscribe acme weekly": Subscribe("acme weekly"),
    "digest unsubscribe acme": Unsubscribe("acme"),
    "digest list": ListSubscriptions(),
    "team list": ListTeams(),
    "team web": ShowTeam("web"),
    "team add web ada, boris": AddToTeam("web", "ada, boris"),
    "team remove web ada": RemoveFromTeam("web", "ada"),
    "team delete web": DeleteTeam("web"),
    "link adal <@U1>": Link("adal", "U1"),
    "unlink <@U1>": Unlink("U1"),
    "hide": Hide(),
    "unhide ada": Unhide("ada"),
    "erase ada": Erase("ada"),
    "mine owl": Claim("owl"),
    "merge ada and owl": Merge("ada", "owl"),
    "log": ShowLog(),
    "status": Status(),
    "track acme/api": Track("acme/api"),
    "untrack acme/api": Untrack("acme/api"),
}


@pytest.mark.parametrize(("value", "command"), BUTTONS.items(), ids=lambda value: str(value)[:20])
def test_a_button_keeps_its_meaning(value, command):
    assert Command.decode(value) == command
    assert command.encode() == value


@pytest.mark.parametrize(("line", "command"), LINES.items(), ids=lambda line: str(line)[:20])
def test_a_line_keeps_its_meaning(line, command):
    assert parse_command(line) == command
