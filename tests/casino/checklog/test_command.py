import csv
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from casino.cli import main

MANAGE = Path(__file__).parents[3] / "manage.py"
CLEAN = "player,banker,bet,stake,net\n9H KS,5D 2C,B,100,-100\n"
FAULTY = CLEAN + "5D 2C,9H KS,B,100,100\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "no.settings")  # it needs none

    def run(content, *flags):
        (tmp_path / "log.csv").write_text(content)
        status = main(["checklog", str(tmp_path / "log.csv"), *map(str, flags)])
        return status, *capsys.readouterr()

    return run


def test_it_starts_with_how_it_read_the_file_and_sums_the_wrong_payouts(run):
    status, out, err = run(FAULTY)
    assert (status, err) == (1, "")
    assert out.startswith("How the file was read:\n")
    assert "\nLine 3: wrong_payout: Banker wins by 9 to 7." in out
    assert "2 rows: 1 clean, 1 with findings, 0 unchecked." in out
    assert "5 overpaid and 0 underpaid, which cost the house 5 in all." in out


def test_findings_that_nobody_reads_to_their_end_are_not_status_0(tmp_path):
    (tmp_path / "log.csv").write_text(FAULTY + "5D 2C,9H KS,B,100,100\n" * 300)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, MANAGE, "checklog", tmp_path / "log.csv", "--json"]
    ran = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_the_last_line_says_what_was_not_read(run):
    out = run("player,banker,stake\n9H KS,5D 2C,100\n")[1]
    assert out.splitlines()[-1] == (
        'Not read, and so not checked: what look like bets or payouts, in column 3 ("stake").'
    )


def test_json_is_all_that_is_printed_and_flags_set_the_rules(run):
    report = json.loads(run(FAULTY, "--json")[1])
    assert (report["rows"], report["clean"], report["unchecked"]) == (2, 1, 0)
    assert [list(finding) for finding in report["findings"]] == [["line", "kind", "detail"]]
    status, out, _ = run(FAULTY, "--json", "--commission-bp", 0)
    assert (status, json.loads(out)["findings"]) == (0, [])


@pytest.mark.parametrize(
    "flags", [["--json", "--decks", "many"], ["--output", "x.txt"], ["--player", "7"]]
)
def test_a_refusal_is_one_line_and_status_2(run, flags):
    status, out, err = run(CLEAN, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_findings_are_saved_as_csv_or_xlsx(run, tmp_path):
    assert run(FAULTY, "--output", tmp_path / "out.csv")[0] == 1
    header, row = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (header, row[:2]) == (["line", "kind", "detail"], ["3", "wrong_payout"])
    run(FAULTY, "--output", tmp_path / "out.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0)
    assert [3, "wrong_payout", row[2]] in sheet.to_python()


def test_findings_are_never_saved_over_the_log(run, tmp_path):
    assert run(FAULTY, "--output", tmp_path / "log.csv")[0] == 2
    assert (tmp_path / "log.csv").read_text() == FAULTY


def test_it_reads_a_pipe_with_a_bar_on_the_terminal_and_leaves_nothing_behind(tmp_path):
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, MANAGE, "checklog", "-", "--json"],
        input=CLEAN.encode(),
        stdout=subprocess.PIPE,
        stderr=terminal,
        cwd=tmp_path,
        env={"TERM": "xterm", "CASINO_HOME": str(tmp_path / "var")},
        check=True,
    )
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"Checking" in shown
    assert json.loads(done.stdout)["clean"] == 1
    assert not list(tmp_path.iterdir())
