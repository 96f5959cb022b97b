"""A file as people really save it gives the same notes as a clean one."""

import codecs

import pytest

from tests.uploads.builders import read, sample, texts

TEXT_SAMPLES = ["guide.md", "guide.rst", "guide.html", "minutes.txt", "stock.csv", "stock.tsv", "orders.jsonl"]
TEXT_SAMPLES += ["call.vtt", "call.srt", "letter.eml"]
SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bare returns": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "terminal colours": lambda text: text.replace("caf", "\x1b[32mcaf\x1b[0m").encode(),
}
TABLE_SAVED_AS = {
    "semicolons": lambda text: text.replace(",", ";").replace("Sliced;", "Sliced,"),
    "separator line": lambda text: "sep=,\n" + text,
    "title": lambda text: "Spring stock,,,,\n,,,,\n" + text,
    "remarks above": lambda text: "# Source: the till\n# Exported: Monday\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,,,\n\n"),
    "repeated header": lambda text: text + text.split("\n")[0],
    "code fence": lambda text: f"```csv\n{text}```\n",
}


@pytest.mark.parametrize("change", SAVED_AS)
def test_encodings_and_line_ends(change):
    for name in TEXT_SAMPLES:
        assert texts(name, SAVED_AS[change](sample(name).decode())) == texts(name), name


@pytest.mark.parametrize("change", TABLE_SAVED_AS)
def test_tables_as_spreadsheets_save_them(change):
    assert texts("stock.csv", TABLE_SAVED_AS[change](sample("stock.csv").decode())) == texts("stock.csv")


@pytest.mark.parametrize("name", [*TEXT_SAMPLES, "guide.docx"])
def test_an_upper_case_wrong_or_missing_extension(name):
    for other in (name.upper(), "file.txt", "file.pdf", "file.xls", "file"):
        assert texts(other, sample(name)) == texts(name), other


def test_a_no_break_space_does_not_hide_a_heading():
    assert read("a.md", "#\xa0Costs\n\nNone.").passages[0].heading == ["Costs"]


def test_a_stray_nul_does_not_join_two_words():
    assert texts("a.txt", "The terrace is\x00closed on Monday.") == ["The terrace is closed on Monday."]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë said that the café’s terrace will cost €12,000 – about £10,000.", "Windows-1252"),
        ("Crème, €5", "Windows-1252"),
        ("It’s £40", "Windows-1252"),
        ("Siân owes the club £5 for last month’s raffle.", "Windows-1252"),
        ("The “crème” is £4 or €5.", "Windows-1252"),
        ("Бюджет проекта утверждён на заседании совета в понедельник.", "Windows-1251"),
        ("项目预算已经批准，我们下个星期一开始工作，请大家准时参加会议。", "GB18030"),
    ],
)
def test_other_code_pages_are_read_and_named(text, encoding):
    reading = read("a.txt", text.encode(encoding))
    assert reading.passages[0].text == text
    assert encoding in reading.warnings[0]


def test_czech_minutes_in_their_windows_code_page():
    lines = [
        f"Výbor schválil {n}. část rozpočtu a pověřil předsedu, aby příští týden podepsal smlouvu." for n in range(12)
    ]
    assert texts("zápis.txt", "\n\n".join(lines).encode("cp1250")) == lines


def test_a_table_saved_by_excel_on_a_mac():
    assert texts("stock.csv", sample("stock.csv").decode().encode("mac_roman")) == texts("stock.csv")


def test_a_short_page_is_read_in_the_encoding_that_it_names():
    page = '<html><meta charset="iso-8859-2"><p>Składka wynosi 50 zł.</p>'
    assert texts("a.html", page.encode("iso-8859-2")) == ["Składka wynosi 50 zł."]
