"""`export`."""

import csv
import sys

from bot.access import OPERATOR
from bot.services.assembly import Services
from bot.services.exports import ExportRow
from handlers.inert import printable
from handlers.terminal.forms import ExportFormat
from handlers.terminal.output import print_json


async def export(services: Services, file_format: ExportFormat) -> None:
    rows = services.exports.rows(OPERATOR.audience)
    if file_format is ExportFormat.JSONL:
        async for row in rows:
            print_json(row._asdict())
        return
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(ExportRow._fields)
    async for row in rows:
        table.writerow(map(_cell, row))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    # A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text
