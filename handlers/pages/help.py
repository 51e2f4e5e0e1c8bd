"""What the bot can do, by example."""

from bot.writing.prose import code, prose
from handlers.pages.elements import Bullets, Heading, Note, Page, paragraph

_EXAMPLES = (
    ("octocat", "a card over all history; a login, a name or an address will do"),
    ("octocat june 2026", "one month's summary"),
    ("octocat Q2 2026", "the card for a period, such as last 30 days, since march or 2025-07..2025-12"),
    ("github:octocat", "that GitHub account, fetched if no tracked repository has it"),
    ("digest preview", "last month's digest; add repositories, a team or a period"),
    ("digest subscribe", "post it in this channel every month, or add weekly; also list and unsubscribe"),
    ("team add platform octocat, hubot", "make a team for a digest to cover (admins); also list, remove and delete"),
    ("me", "your own card; if I do not know you, say link and your login"),
    ("hide", "leave every card, digest and answer; unhide brings you back, and erase is for good"),
    ("ask who knows src/api?", "an answer with its commits; or mention me, message me, or reply under a shared card"),
    ("status", "tracked repositories and how fresh they are"),
    ("track owner/name", "start tracking a repository, an organisation or a pattern such as acme/api-* (admins)"),
    ("untrack owner/name", "stop, and forget its commits (admins)"),
)


def help_page(command_name: str) -> Page:
    examples = [prose(code(f"{command_name} {words}"), f" {meaning}") for words, meaning in _EXAMPLES]
    return Page(
        "How to use Commitcard",
        [
            Heading("Commitcard"),
            paragraph("I tell you what someone built, with links to the commits."),
            Bullets(examples),
            Note(prose("Only you see my replies, until you share one.")),
        ],
    )
