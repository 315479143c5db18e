import csv
import io

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from casino.cli import main
from casino.reports.kinds import KINDS
from tests.support.reports import BANKER_WINS, coup, report

NAMES = {"table": "=1+1", "dealer": '#read("x")', "player": "<b>陳大文"}


@pytest.fixture
def table(floor):
    table = floor.table(cards="live", name=NAMES["table"], seats=0)
    floor.manager.patch(f"/staff/{table.dealer.id}", name=NAMES["dealer"])
    table.sit(1, player=floor.player(name=NAMES["player"]))
    floor.supervisor.post(f"/rounds/{coup(table, BANKER_WINS, 100)['id']}/void", reason="@SUM(A1)")
    coup(table, BANKER_WINS, 12_345)
    return table


def fetch(floor, path, format):
    response = floor.manager.send("GET", f"{path}?shift=1&format={format}")
    assert response.status == 200
    return response


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def words(format, content):
    if format == "pdf":
        return "".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    if format == "csv":
        return [cell.removeprefix("'") for row in csv_rows(content) for cell in row]
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    return [cell for sheet in sheets for row in sheet for cell in row]


@pytest.mark.parametrize("format", ["csv", "xlsx", "pdf"])
def test_files_show_names_as_the_text_that_they_are(floor, table, format):
    shown = {
        "/reports/bank": NAMES["table"],
        "/reports/dealers": NAMES["dealer"],
        "/reports/players": NAMES["player"],
        "/reports/exceptions": "@SUM(A1)",
        f"/players/{table.players[1].id}/statement": NAMES["table"],
    }
    for path, name in shown.items():
        assert name in words(format, fetch(floor, path, format).content), path


def test_csv_has_amounts_in_the_currency_and_says_that_it_is_provisional(floor, table):
    response = fetch(floor, "/reports/bank", "csv")
    header, row, total, *_ = csv_rows(response.content)
    assert (row[0], total[0]) == ("'=1+1", "Total (provisional)")
    assert row[header.index("ledger_win")] == total[header.index("count_win")] == "123.45"
    day = floor.manager.get("/shifts/1")["day"]
    named = f'attachment; filename="bank-{day}-shift-1-provisional.csv"'
    assert response.headers["Content-Disposition"] == named
    assert response.headers["Cache-Control"] == "no-store"


def test_json_names_nobody(floor, table):
    for kind in KINDS:
        assert not any(name in str(report(floor, kind)) for name in NAMES.values())


def test_the_command_writes_what_the_api_serves(floor, table, tmp_path, capfdbinary):
    assert main(["report", "dealers", "--shift", "1", "--format", "csv"]) == 0
    assert capfdbinary.readouterr().out == fetch(floor, "/reports/dealers", "csv").content
    day = floor.manager.get("/shifts/1")["day"]
    assert main(["report", "bank", "--from", day, "--to", day, "-o", str(tmp_path)]) == 0
    [file] = tmp_path.iterdir()
    assert file.read_bytes() == fetch(floor, "/reports/bank", "json").content


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bnak", "The reports are bank, dealers"),
        ("bank --shift 7", "There is no shift 7."),
        ("bank --shift x", "--shift takes a shift's id."),
        ("bank --from 31/12/2026", "--from takes a date"),
        ("bank -o /no/such/folder/x", "No such file"),
    ],
)
def test_the_command_names_what_is_wrong(floor, capsys, arguments, cause):
    assert main(["report", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
