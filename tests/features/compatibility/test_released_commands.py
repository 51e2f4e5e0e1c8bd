"""What a release wrote into buttons, and the lines that it took in Slack. Both lists only grow."""

from urllib.parse import quote_plus

import pytest

from bot.analysis.periods import Period
from bot.questions.query import ConversationState, Intent, Measure, Query
from bot.records import Kind
from handlers.commands.parser import parse_command
from handlers.commands.types import (
    AddToTeam,
    Ask,
    AskAbout,
    AwaitLookup,
    ClaimAlias,
    Command,
    CorrectCommit,
    DeleteTeam,
    Erase,
    Export,
    FindProfile,
    Help,
    Hide,
    Home,
    HomeForm,
    Link,
    ListSubscriptions,
    ListTeams,
    LookUpLogin,
    Merge,
    OpenForm,
    PreviewDigest,
    RefuseClaim,
    RemoveFromTeam,
    ReportPattern,
    ReportSync,
    Share,
    ShowCorrections,
    ShowLog,
    ShowProfile,
    ShowTeam,
    Split,
    Status,
    Subscribe,
    Track,
    Unhide,
    Unlink,
    Unsubscribe,
    Untrack,
    View,
)

MARCH, QUARTER = Period.months(2026, 3), Period.months(2026, 1, 3)
STATE_JSON = (
    '{"last":{"want":"count","measure":"lines","person":7,"period":{"start":"2026-03-01","end":"2026-03-31"},'
    '"against":{"start":"2026-01-01","end":"2026-03-31"},"repositories":[2],"team":"web","kinds":["bug"],'
    '"topic":"paging","limit":8},"person":7,"period":{"start":"2026-03-01","end":"2026-03-31"},"repositories":[2],'
    '"team":"web","commit":"abc1234","awaits_person":true,"opening":true}'
)
QUERY = Query(Intent.COUNT, Measure.LINES, 7, MARCH, QUARTER, (2,), "web", (Kind.BUG,), "paging", 8)
STATE = ConversationState(QUERY, 7, MARCH, (2,), "web", "abc1234", awaits_person=True, opening=True)

BUTTONS = {
    "help?": Help(),
    "home?": Home(),
    "find?words=ada+lindqvist": FindProfile("ada lindqvist"),
    "show?person=7": ShowProfile(7),
    "show?person=7&period=2026-03&view=history&page=2": ShowProfile(7, MARCH, View.HISTORY, 2),
    "show?person=7&view=why&topic=skill-CI%2FCD": ShowProfile(7, view=View.WHY, topic="skill-CI/CD"),
    "share?person=7&period=2026-01-01..2026-03-31": Share(7, QUARTER),
    "export?person=7&period=2026-03": Export(7, MARCH),
    "lookuplogin?login=adal&period=2026-03": LookUpLogin("adal", MARCH),
    "awaitlookup?login=adal&period=2026-03": AwaitLookup("adal", MARCH),
    f"ask?question=which+ones%3F&memory={quote_plus(STATE_JSON)}": Ask("which ones?", STATE),
    f"askabout?memory={quote_plus(STATE_JSON)}": AskAbout(STATE),
    "previewdigest?words=team%3Aweb+2026-03&page=1": PreviewDigest("team:web 2026-03", 1),
    "unsubscribe?subscription=3": Unsubscribe(subscription=3),
    "prompt?question=link": OpenForm(HomeForm.LINK),
    "prompt?question=track": OpenForm(HomeForm.TRACK),
    "prompt?question=digest": OpenForm(HomeForm.DIGEST),
    "link?who=adal&user=U1": Link("adal", "U1"),
    "unlink?": Unlink(),
    "hide?who=person%3A7": Hide("person:7"),
    "unhide?": Unhide(),
    "erase?who=person%3A7&confirmed=True": Erase("person:7", confirmed=True),
    "correct?person=7&period=2026-03&page=2": ShowCorrections(7, MARCH, 2),
    "correctcommit?sha=abc1234&kind=bug": CorrectCommit("abc1234", kind="bug"),
    "correctcommit?sha=abc1234&ai=False": CorrectCommit("abc1234", ai=False),
    "split?person=7&alias=9": Split(7, 9),
    "merge?who=person%3A7&other=person%3A9": Merge("person:7", "person:9"),
    "claim?who=person%3A9": ClaimAlias("person:9"),
    "refuseclaim?person=9": RefuseClaim(9),
    "showlog?page=2": ShowLog(2),
    "status?page=2": Status(2),
    "reportsync?repository=2": ReportSync(2),
    "reportwatch?watch=2": ReportPattern(2),
}
LINES = {
    "help": Help(),
    "ada june 2026": FindProfile("ada june 2026"),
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
    "mine owl": ClaimAlias("owl"),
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
