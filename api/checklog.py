from io import BytesIO
from tempfile import TemporaryFile
from typing import Annotated, Literal

from django.http import FileResponse
from msgspec import Meta, Struct

from api.endpoint import Endpoint, operation
from api.problems import JSON
from api.routes import route
from casino.checklog import MAX_UPLOAD, Options, check_log
from casino.checklog.findings import Kind
from casino.checklog.report import SAVED_AS, LogSummary, json_pieces, save_findings
from casino.documents.formats import FORMATS
from casino.staff.access import Actor, Right


class LogQuery(Options, frozen=True):
    format: Annotated[
        Literal["json", "csv", "xlsx"], Meta(description="How the findings are sent back.")
    ] = "json"


class LogFinding(Struct):
    line: Annotated[int, Meta(description="Of the file, or the row of the sheet, from 1.")]
    kind: Annotated[str, Meta(extra_json_schema={"enum": [kind.value for kind in Kind]})]
    detail: str


class LogCheck(LogSummary):
    findings: list[LogFinding]


class LogChecks(Endpoint):
    @operation(
        Right.CHECK_LOGS,
        upload_limit=MAX_UPLOAD,
        downloads=tuple(FORMATS[kind].media_type for kind in SAVED_AS),
    )
    def post(self, actor: Actor, upload: bytes, query: LogQuery) -> LogCheck | FileResponse:
        """Replay a punto banco log from another system, and say which lines are wrong.

        The file may be CSV, TSV, XLSX, JSON or JSON Lines, and is not kept. The parameters are the
        flags of `casino checklog`. A column is given by name or by number from 1, several with
        commas, and `none` leaves one out. A file that could be read in two ways is refused as
        `ambiguous_log`, with the parameter that decides as its `field`.
        """
        # There may be a finding for every line, so they go by way of a file. The response shuts it.
        reply = TemporaryFile()  # noqa: SIM115
        try:
            with check_log(file=BytesIO(upload), options=query) as result:
                if query.format == "json":
                    reply.writelines(piece.encode() for piece in json_pieces(result))
                else:
                    save_findings(result, name="", kind=query.format, file=reply)
        except BaseException:
            reply.close()
            raise
        reply.seek(0)
        return FileResponse(
            reply,
            as_attachment=query.format in SAVED_AS,
            filename=f"findings.{query.format}",
            content_type=FORMATS[query.format].media_type if query.format in SAVED_AS else JSON,
            headers={"Cache-Control": "no-store"},
        )


routes = [route("log-checks", LogChecks)]
