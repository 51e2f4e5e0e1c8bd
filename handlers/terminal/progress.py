"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bot.services.sync.progress import Progress, Step, unwatched
from handlers.inert import printable


@contextmanager
def progress_bar(subject: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f} of {task.total:,.0f}"),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(printable(subject), total=None)

        def show(step: Step) -> None:
            bar.update(task, description=printable(f"{step.activity} {subject}"), completed=step.done, total=step.total)

        yield show
