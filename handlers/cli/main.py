"""The `commitcard` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import gc
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.records import Kind
from handlers.cli.options import ExportFormat, OutputFormat

if TYPE_CHECKING:
    from handlers.commands.types import Command

app = typer.Typer(
    help="Tells you what someone built, in Slack and here. Start with: commitcard sync owner/name",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
people = typer.Typer(help="See and change whose commits are whose.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(people, name="people")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
AsBlocks = Annotated[bool, typer.Option("--blocks", help="Print the Block Kit array that Slack would get.")]

WhoAndPeriod = Annotated[
    list[str], typer.Argument(metavar="WHO [PERIOD]", help="A login, name or address; then a period.")
]
WhoArgument = Annotated[list[str], typer.Argument(metavar="WHO", help="A login, a name, an address or person:ID.")]


@app.command()
def profile(
    words: WhoAndPeriod,
    history: Annotated[bool, typer.Option("--history", help="Show every active month.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Show the commits behind each figure.")] = False,
    quality: Annotated[bool, typer.Option("--quality", help="Show the quality measures and AI usage.")] = False,
    rewrite: Annotated[bool, typer.Option("--rewrite", help="First have the language model write its parts.")] = False,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Show someone's card, or a month's summary: commitcard profile octocat june 2026"""
    from handlers.cli.run import print_profile, run
    from handlers.commands.types import View

    output_format = _output_format(json=as_json, markdown=as_markdown, blocks=as_blocks)
    view = View(_one_of(history=history, why=why, quality=quality) or View.CARD)
    run(lambda context: print_profile(context, " ".join(words), view, output_format, rewrite=rewrite), output_format)


@app.command()
def review(words: WhoAndPeriod, as_markdown: AsMarkdown = False, as_blocks: AsBlocks = False) -> None:
    """Show someone's whole record as a document: commitcard review octocat 2026 --markdown"""
    from handlers.cli.run import print_profile, run
    from handlers.commands.types import View

    output_format = _output_format(markdown=as_markdown, blocks=as_blocks)
    run(lambda context: print_profile(context, " ".join(words), View.REVIEW, output_format), output_format)


@app.command()
def digest(
    scope: Annotated[
        list[str] | None, typer.Argument(metavar="[SCOPE]...", help="Repositories, patterns or a team; all by default.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="A period, a release or v1..v2; last month by default.")] = None,
    thread: Annotated[bool, typer.Option("--thread", help="Show each person's summary too.")] = False,
    post: Annotated[str | None, typer.Option(metavar="CHANNEL", help="Post it in Slack, once: #name or an id.")] = None,
    rewrite: Annotated[bool, typer.Option("--rewrite", help="Have the language model write its lead first.")] = False,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Show what everyone shipped and fixed: commitcard digest acme/api --period 2026-06"""
    from handlers.cli.run import print_digest, run

    output_format = _output_format(json=as_json, markdown=as_markdown, blocks=as_blocks)
    _one_of(post=post is not None, json=as_json, markdown=as_markdown, blocks=as_blocks)
    _one_of(thread=thread, json=as_json, blocks=as_blocks)
    words = " ".join(scope or ())
    run(
        lambda context: print_digest(
            context, words, period, output_format, thread=thread, channel=post, rewrite=rewrite
        ),
        output_format,
    )


@app.command()
def ask(
    questions: Annotated[
        list[str], typer.Argument(metavar="QUESTION...", help="Each in quotes; they form one conversation.")
    ],
    who: Annotated[str | None, typer.Option("--as", metavar="WHO", help="Who “I” and “my” are.")] = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Ask about people and their work: commitcard ask "who knows src/api?" """
    from handlers.cli.run import print_answers, run

    output_format = _output_format(json=as_json, markdown=as_markdown, blocks=as_blocks)
    run(lambda context: print_answers(context, questions, who, output_format), output_format)


@app.command()
def sync(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="owner/name, an organisation, a pattern, a clone URL or a path."),
    ] = None,
    name: Annotated[str | None, typer.Option("--as", metavar="OWNER/NAME", help="What to call the source.")] = None,
    public: Annotated[bool | None, typer.Option("--public/--private", help="Whether guests may see it.")] = None,
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="Follow this branch; HEAD is the default one.")
    ] = None,
) -> None:
    """Track repositories and read their history. With no source, refresh them all."""
    if name is not None and len(sources or ()) != 1:
        raise typer.BadParameter("--as names one source; give exactly one.")
    if branch is not None and len(sources or ()) != 1:
        raise typer.BadParameter("--branch is for one source; give exactly one.")
    if public is not None and not sources:
        raise typer.BadParameter("--public and --private need a source.")

    from handlers.commands.types import Sync

    _reply(Sync(sources or [], name, public, branch))


@app.command()
def index() -> None:
    """Build the search index now, as serve does in the background. The first run downloads a small model."""
    from handlers.commands.types import BuildIndex

    _reply(BuildIndex())


@app.command()
def untrack(source: Annotated[str, typer.Argument(help="A tracked repository's name.")]) -> None:
    """Stop tracking a repository, and forget its commits."""
    from handlers.commands.types import Untrack

    _reply(Untrack(source))


@app.command()
def status() -> None:
    """List tracked repositories and how fresh they are."""
    from handlers.commands.types import Status

    _reply(Status())


@app.command()
def export(file_format: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat.JSONL) -> None:
    """Print every commit, one to a row."""

    from handlers.cli.output import print_export
    from handlers.cli.run import run

    run(lambda context: print_export(context.services, file_format))


@app.command()
def correct(
    sha: Annotated[str, typer.Argument(help="A commit's hash, or its start.")],
    kind: Annotated[Kind | None, typer.Option(help="What kind of work it is.")] = None,
    ai: Annotated[bool | None, typer.Option("--ai/--no-ai", help="Whether it carries an AI mark.")] = None,
) -> None:
    """Correct a commit. The correction outlasts any refetch."""
    if kind is None and ai is None:
        raise typer.BadParameter("Say what to correct, with --kind, --ai or --no-ai.")

    from handlers.commands.types import CorrectCommit

    _reply(CorrectCommit(sha, kind, ai))


@app.command()
def log() -> None:
    """Show who changed tracking, teams or someone's record."""
    from handlers.commands.types import ShowLog

    _reply(ShowLog())


@app.command()
def chat() -> None:
    """Talk to the bot here, as you would in Slack."""
    from handlers.cli.chat import chat
    from handlers.cli.run import run

    run(chat)


@app.command()
def mcp(public: Annotated[bool, typer.Option("--public", help="Show public repositories only.")] = False) -> None:
    """Answer another assistant's questions, over the Model Context Protocol on standard input and output."""
    from handlers.cli.run import run, serve_mcp

    run(lambda context: serve_mcp(context, public=public))


@app.command()
def serve() -> None:
    """Run the bot in Slack, and keep its data fresh."""
    from handlers.cli.run import run
    from handlers.serve import serve

    run(lambda context: serve(context.services))


@app.command()
def worker() -> None:
    """Take a share of the background work, and no requests from Slack."""
    from handlers.cli.run import run
    from handlers.serve import serve

    run(lambda context: serve(context.services, answering=False))


@app.command()
def doctor() -> None:
    """Check the settings and all that the bot depends on, and say how to fix what fails."""
    import asyncio

    from handlers.doctor import run_doctor

    raise typer.Exit(0 if asyncio.run(run_doctor()) else 1)


@app.command()
def health() -> None:
    """Ask the process on this machine whether it is alive, as a container's health check."""
    from handlers.cli.health import is_alive

    raise typer.Exit(0 if is_alive() else 1)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Copy the SQLite database, also while the bot runs."""
    from handlers.cli.run import run

    run(lambda context: context.services.health.back_up(file.expanduser()))


@app.command()
def copy_to(url: Annotated[str, typer.Argument(help="An empty database: postgresql://user@host/name")]) -> None:
    """Copy the SQLite store into PostgreSQL, with every decision. Stop the bot first."""
    from handlers.cli.run import copy_to, run

    run(lambda context: copy_to(context, url))


@app.command()
def start(source: Annotated[str, typer.Argument(help="A repository to try it on.")] = "") -> None:
    """Serve if Slack's tokens are set; otherwise show a card from a repository, and chat."""
    from handlers.cli.chat import start
    from handlers.cli.run import run

    run(lambda context: start(context, source))


@app.command()
def manifest(
    url: Annotated[
        str | None, typer.Option(help="The bot's public address, for HTTP mode instead of Socket Mode.")
    ] = None,
    agent: Annotated[bool, typer.Option("--agent", help="Add the agent view, from which Slack bars guests.")] = False,
) -> None:
    """Print the manifest from which to create the Slack app."""
    import json

    from config.manifest import build_manifest
    from handlers.cli.run import settings_or_exit

    if url is not None and not url.startswith("https://"):
        raise typer.BadParameter("Slack needs an address that starts with https://.")
    print(json.dumps(build_manifest(settings_or_exit().command, url, agent=agent), indent=2))


def _reply(command: "Command") -> None:
    from handlers.cli.run import reply, run

    run(lambda context: reply(command, context))


def _output_format(**flags: bool) -> OutputFormat:
    return OutputFormat(_one_of(**flags) or OutputFormat.TEXT)


def _one_of(**flags: bool) -> str | None:
    given = [name for name, is_set in flags.items() if is_set]
    if len(given) > 1:
        raise typer.BadParameter(f"--{given[0]} and --{given[1]} do not go together; choose one.")
    return given[0] if given else None


def main() -> None:
    gc.disable()  # until the imports are done; see `tune_collector`
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    app()


@people.command("show")
def show_person(who: WhoArgument) -> None:
    """List someone's names and addresses, and why each was joined."""
    from handlers.commands.types import ShowAliases

    _reply(ShowAliases(" ".join(who)))


@people.command()
def merge(who: str, other: str) -> None:
    """Make two people one. Put quotes around a name with spaces."""
    from handlers.commands.types import Merge

    _reply(Merge(who, other))


@people.command()
def split(
    who: str, alias: Annotated[str | None, typer.Argument(help="An address, a name or alias:ID.")] = None
) -> None:
    """Take a name or an address away from a person. An address alone will do."""
    from handlers.commands.types import Split

    _reply(Split(who, alias or who))


@people.command()
def hide(who: WhoArgument) -> None:
    """Leave someone out of every card, digest, answer and count."""
    from handlers.commands.types import Hide

    _reply(Hide(" ".join(who)))


@people.command()
def unhide(who: WhoArgument) -> None:
    """Show someone again."""
    from handlers.commands.types import Unhide

    _reply(Unhide(" ".join(who)))


@people.command()
def erase(who: WhoArgument, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete all that is stored about someone, for good."""
    from handlers.cli.run import erase, run

    run(lambda context: erase(context, " ".join(who), confirmed=yes))
