"""What is said instead of an answer: a question back, or why not, with something nearby to ask."""

from collections.abc import Sequence

from bot.analysis.period_parser import BadPeriod
from bot.questions.answer import Answer, Suggestion
from bot.questions.context import ParseContext
from bot.questions.query import Clarification, ConversationState, Reason
from bot.records import Person
from bot.writing.people import as_candidate
from bot.writing.prose import prose, shortened

_MAX_CHOICES = 8
_REPLIES = {
    Reason.UNCLEAR: "I did not follow that. I can say what someone did, count it, or find who knows a topic.",
    Reason.GREETING: "Ask me what someone did, how much of it, or who knows a topic or a path. I link the commits.",
    Reason.UNKNOWN_PERSON: "I know nobody called “{words}”; check the spelling, or give a login.",
    Reason.WHICH_PERSON: "“{words}” could be more than one person; which do you mean?",
    Reason.SEVERAL_PEOPLE: "I answer about one person at a time; who first?",
    Reason.WHO_ARE_YOU: "I do not know which contributor you are; what is your name or login in git?",
    Reason.UNLINKED_MENTION: "I do not know which contributor that is; what is their name or login in git?",
    Reason.NEEDS_PERSON: "Who do you mean? Give a name or a login.",
    Reason.NEEDS_PERIOD: "Which period do you mean? Name it, as in “June 2026” or “Q1 against Q2”.",
    Reason.NEEDS_TOPIC: "About what? Name a topic, a folder or a file.",
    Reason.WHICH_RELEASE: "More than one repository has “{words}”; ask again, and name the repository.",
    Reason.UNKNOWN_RELEASE: "I see no release called “{words}”; check the tag, or name its repository.",
    Reason.OFF_BRANCH: "I cannot tell: what is new in {words} is on a branch that I do not read.",
    Reason.NOTHING_SHOWN: "I have shown nothing that this could refer to; say what you are looking for.",
    Reason.UNKNOWN_REPOSITORY: "I see no repository called “{words}”; check its name.",
    Reason.EXCLUSION: "I can leave out people, kinds of commit and repositories, but nothing else.",
    Reason.THRESHOLD: "I cannot pick commits by size; ask for the five biggest or smallest instead.",
    Reason.NOT_VISIBLE: "What this conversation was about is not something that I can show here; ask afresh.",
    Reason.RANKING: "I do not rank or judge people: commits show what changed, not what someone is worth.",
    Reason.GROUPS_ONLY: "I give that for a team or a repository, not for one person.",
    Reason.EMPLOYMENT: "I do not advise on pay, promotion, hiring or firing: commits are too small a part of a job.",
    Reason.UNKNOWABLE: "I cannot tell that from commits, pull requests and reviews, which are all that I see.",
}
_ASKING_BACK = {Reason.WHO_ARE_YOU, Reason.UNLINKED_MENTION, Reason.NEEDS_PERSON, Reason.UNKNOWN_PERSON}


def clarification_answer(doubt: Clarification, memory: ConversationState, context: ParseContext) -> Answer:
    words = shortened(doubt.words, 60)
    text = str(BadPeriod(words)) if doubt.trouble is Reason.BAD_PERIOD else _REPLIES[doubt.trouble].format(words=words)
    if doubt.candidates:
        text = text.replace("check the spelling, or give a login.", "did you mean one of these?")
        return Answer(prose(text), answered=False, suggestions=list(map(_choice, doubt.candidates[:_MAX_CHOICES])))
    suggestions = () if doubt.trouble in _ASKING_BACK else nearby(memory, context)
    return Answer(prose(text), answered=False, suggestions=suggestions, unclear=doubt.trouble is Reason.UNCLEAR)


def nearby(memory: ConversationState, context: ParseContext) -> Sequence[Suggestion]:
    """Questions that are sure to be understood from where the conversation stands."""
    if memory.person and context.directory.by_id(memory.person):
        questions = ["What did they work on?", "What was their biggest change?", "Who do they work with?"]
    else:
        names = [
            each.name for each in context.repositories if each.id in memory.repositories or not memory.repositories
        ]
        where = f" in {names[0]}" if names else ""
        questions = [
            f"What happened{where} last month?",
            f"Who is new{where}?",
            f"What does only one person touch{where}?",
        ]
    return [Suggestion(question, question) for question in questions]


def _choice(person: Person) -> Suggestion:
    return Suggestion(person.login or person.name, f"person:{person.id}", as_candidate(person))
