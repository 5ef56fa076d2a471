import io
import random
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

import subdoc
from subdoc.analysis import tables
from subdoc.analysis.sheet import Sheet
from tests.support.pages import URL, A, B, C

EDITED = B.replace("free of charge", "free of any charge")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def usual_terminal(monkeypatch):
    for name in ("COLUMNS", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLORTERM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")


@pytest.fixture
def on_terminal(monkeypatch):
    def show(rows, format=None):
        with monkeypatch.context() as patch:
            patch.setenv("COLUMNS", "80")
            patch.setattr("sys.stdout", screen := Terminal())
            rows.write(format=format)
        return screen.getvalue()

    return show


@pytest.fixture
def page(sqlite, ingest):
    ingest(
        sqlite,
        {2004: ["Ferries", A], 2006: ["Ferries", A, B], 2008: ["Ferries", A, EDITED], 2009: 404},
    )
    return subdoc.blame(URL, db=sqlite, offline=True)


def test_blame_sets_each_paragraph_beside_its_dates_and_evidence(page, on_terminal):
    assert COLOUR.sub("", on_terminal(page)).splitlines() == [
        URL,
        "As captured on 2008-06-01 12:00 UTC, dated from 3 good captures.",
        "",
        "Absent on  First seen     Wording",
        "-          2004-06-01 [1] same       ▌ Ferries",
        "-          2004-06-01 [1] same       ▌ The harbour ferry leaves from the north",
        "                                     ▌ pier every hour between dawn and dusk.",
        "2004-06-01 2006-06-01 [2] 2008-06-01 ▌ Bicycles travel free of any charge,",
        "                                     ▌ provided that their owners carry them",
        "                                     ▌ aboard.",
        "",
        "Evidence",
        f"[1] 2004-06-01 {page[0].evidence}",
        f"[2] 2006-06-01 {page[2].evidence}",
        "",
        "The page has been gone since 2009-06-01.",
    ]


def test_paragraphs_of_one_age_share_a_shade(page, on_terminal, monkeypatch):
    first, second, _, third, *_ = re.findall(r"\x1b\[([0-9;]+)m ▌", on_terminal(page))
    assert first == second != third
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_terminal(page)


def test_in_a_file_a_paragraph_is_one_plain_line(page):
    page.write("page.txt")
    assert f"2004-06-01 2006-06-01 [2] 2008-06-01 | {EDITED}\n" in Path("page.txt").read_text()


def test_the_words_that_an_edit_changed_stand_out(page, sqlite, on_terminal):
    reversed_runs = re.findall(r"\x1b\[7;\d+m(.*?)\x1b", on_terminal(subdoc.changes(db=sqlite)))
    assert [run.strip() for run in reversed_runs] == ["any"]


@pytest.mark.parametrize("format", ["table", "csv", "jsonl"])
def test_no_field_can_command_the_terminal(page, sqlite, on_terminal, format):
    text = "[bold]a[/]:smile:\x1b[2J\x1b]0;title\x07\x9b\r\u202e"
    for rows, layout, fields in [
        (page, tables.paragraphs_table, ["url", "clueweb_id", "text", "evidence"]),
        (subdoc.changes(db=sqlite), tables.changes_table, ["url", "new_text"]),
        (subdoc.status(db=sqlite), tables.status_table, ["url", "clueweb_id", "reason"]),
    ]:
        row = next(iter(rows))._replace(**dict.fromkeys(fields, text))
        shown = on_terminal(subdoc.Rows(type(row), [row].__iter__, layout, None), format)
        assert COLOUR.sub("", shown).replace("\n", "").isprintable()
        assert shown.count("[bold]a[/]:smile:\\") == len(fields)


def test_only_a_plain_web_address_becomes_a_link():
    sheet = Sheet(Terminal())
    assert "\x1b]8;" in sheet.paint("[1]", "dim", link="https://example.org/a")
    for link in ("https://example.org/\x1b\\", "file.warc#offset=0"):
        assert "\x1b]8;" not in sheet.paint("[1]", "dim", link=link)


def test_wrapping_fits_any_script_and_loses_nothing(monkeypatch):
    chance = random.Random(6)
    words = ["a", "ferry", "港のフェリーは毎時出航します" * 3, "x" * 90, "é", "e\u0301", "🚢"]
    for _ in range(200):
        monkeypatch.setenv("COLUMNS", str(width := chance.randint(30, 100)))
        text, other = (" ".join(chance.choices(words, k=chance.randint(1, 20))) for _ in "ab")
        Sheet(screen := Terminal()).block("2004 ", edge="| ", text=text, against=other)
        lines = COLOUR.sub("", screen.getvalue()).splitlines()
        assert max(map(cell_len, lines)) <= width
        assert "".join(line[7:] for line in lines).replace(" ", "") == text.replace(" ", "")


def test_status_and_removals_read_as_tables(page, sqlite, ingest, capsys):
    ingest(sqlite, {2004: [A, C], 2006: [A]}, f"{URL}/2")
    subdoc.status(db=sqlite).write()
    subdoc.export(db=sqlite, removed=True).write(format="table")
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == [
        "State        Captures  Newest      Checked     Page",
        f"dated               4  2009-06-01  -           {URL}  (gone since 2009-06-01)",
    ]
    assert lines[6:8] == [
        "Absent on  First seen     Removed by",
        f"-          2004-06-01 [1] 2006-06-01 | {C}",
    ]
