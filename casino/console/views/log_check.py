"""Checking a hand log from another system. The file is not kept."""

from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import PurePath
from typing import Any

from django.http import FileResponse

from casino.checklog import Options, check_log, parse_options
from casino.checklog.report import SAVED_AS, conclusions, save_findings, summarise
from casino.console.context import PageData, ViewContext
from casino.console.pages import page
from casino.console.uploads import Upload
from casino.core.labels import words
from casino.documents.downloads import send_written
from casino.floor.staff.access import Right

SHOWN = 500  # findings on the page; a download has them all


class LogCheck(Upload):
    options = Options
    file_label = "Log"
    kinds_of_file = "CSV, TSV, XLSX, JSON or JSON Lines"


@page("log-check", Right.CHECK_LOGS, uploads=True)
def log_check_page(context: ViewContext) -> PageData | FileResponse:
    request = context.request
    form = LogCheck(context, request.POST or None, files=request.FILES or None)
    data: PageData = {"form": form, "formats": SAVED_AS}
    if form.is_valid():
        given: dict[str, Any] = dict(form.cleaned_data)
        upload = given.pop("file")
        with (
            form.taking_blame(),
            check_log(file=BytesIO(upload.read()), options=parse_options(given)) as result,
        ):
            if (format := request.POST.get("format", "")) in SAVED_AS:
                write = partial(save_findings, result, upload.name, format)
                return send_written(f"{PurePath(upload.name).stem}-findings.{format}", write)
            data |= {
                "name": upload.name,
                "summary": summarise(result),
                "conclusions": list(conclusions(result, lambda kind: words(kind).lower())),
                "findings": list(islice(result.findings(), SHOWN)),
                "more": result.kinds.total() > SHOWN,
            }
    return data
