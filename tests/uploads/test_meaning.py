"""What a file says is what its notes say, whichever format it comes in."""

import csv
import io
import zipfile

import docx
import pytest
import xlsxwriter
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from rooms.memory.uploads.readers import formats
from rooms.memory.uploads.readers.office.number_formats import shown
from tests.uploads.builders import pdf, read, sample, saved, texts, workbook


def word_table(rows):
    document = docx.Document()
    for row, cells in zip(rows, document.add_table(len(rows), len(rows[0])).rows, strict=True):
        for text, cell in zip(row, cells.cells, strict=True):
            cell.text = text
    return saved(document)


def csv_table(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def word(*paragraphs):
    document = docx.Document()
    document.styles.add_style("Secret", 2).font.hidden = True
    for markup in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>"))
    return saved(document)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def outline(name, text):
    return [(passage.heading, passage.text) for passage in read(name, text).passages]


TABLE_WRITERS = {
    "a.csv": csv_table,
    "a.xlsx": lambda rows: workbook([[cell or None for cell in row] for row in rows]),
    "a.docx": word_table,
    "a.html": lambda rows: "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>",
    "a.pdf": lambda rows: pdf(f"#table(columns: {len(rows[0])}, {', '.join(f'[{c}]' for r in rows for c in r)})"),
}
TABLES = {
    "Venue|Mill Barn,Date|12 June": ["Venue: Mill Barn", "Date: 12 June"],
    "Hirer|Ana Silva,Guests|80,Rent|£200": ["Hirer: Ana Silva", "Guests: 80", "Rent: £200"],
    "Date:|3 March|Place:|Town Hall": ["Date: 3 March", "Place: Town Hall"],
    "Name|Role,Ana|Lead": ["Name: Ana; Role: Lead"],
    "Name|Ana|Ben,Role|Lead|Cook": ["Name | Ana | Ben", "Role | Lead | Cook"],
    "|2025|2026,Sales|900|950,Costs|5|6": ["Sales; 2025: 900; 2026: 950", "Costs; 2025: 5; 2026: 6"],
    "|2025||2026|,Site|Plan|Real|Plan|Real,Mill|1|2|3|4": [
        "Site: Mill; 2025 Plan: 1; 2025 Real: 2; 2026 Plan: 3; 2026 Real: 4"
    ],
    "Item|Weight|Length,|kg|m,Rope|2|30": ["Item: Rope; Weight (kg): 2; Length (m): 30"],
}


@pytest.mark.parametrize("table", TABLES)
def test_a_table_reads_alike_in_every_format(table):
    rows = [row.split("|") for row in table.split(",")]
    assert {name: texts(name, write(rows)) for name, write in TABLE_WRITERS.items()} == dict.fromkeys(
        TABLE_WRITERS, TABLES[table]
    )


def test_a_table_with_no_sign_of_a_header_is_kept_as_written():
    reading = read("a.docx", word_table([["Ana", "Lead", "Leeds"], ["Ben", "Cook", "York"]]))
    assert [passage.text for passage in reading.passages] == ["Ana | Lead | Leeds", "Ben | Cook | York"]
    assert "kept as written" in reading.warnings[0]


def test_a_sheet_can_hold_periods_and_tables_side_by_side():
    periods = "Crop in 2025,\nPlot,Yield\nNorth,4\n,\nCrop in 2026,\nNorth,9\n"
    assert outline("a.csv", periods)[1] == (["Crop in 2026"], "Plot: North; Yield: 9")
    assert texts("a.csv", "Item,Cost,,Shed,Keeper\nHoe,9,,Red,Ana\n") == [
        "Item: Hoe; Cost: 9",
        "Shed: Red; Keeper: Ana",
    ]


def test_merged_cells_signs_and_inner_tables():
    page = """<table><tr><th>Hut<th>Sat<th>Sun<tr><td>Red<td colspan=2>Shut<tr><td>Blue<td colspan=2>£5
    <tr><td>Green<td><table><tr><th>Age<th>Fee<tr><td>Child<td>£2</table></table>
    <table><tr><th>Fund<th colspan=3>2026<tr><td>Roof<td>£<td>(40<td>)</table>"""
    assert outline("a.html", page) == [
        ([], "Hut: Red; Sat: Shut; Sun: Shut"),
        ([], "Hut: Blue; Sat and Sun: £5"),
        ([], "Hut: Green"),
        (["Green, Sat"], "Age: Child; Fee: £2"),
        ([], "Fund: Roof; 2026: £(40)"),
    ]


@pytest.mark.parametrize(
    ("code", "value", "text"),
    [
        ("[$CHF-807] #,##0.00", 1200, "CHF 1,200.00"),
        ('_($* #,##0_);_($* (#,##0);_($* "-"_)', -2500, "$(2,500)"),
        ("0;[Red]0", -5, "-5"),
        ("0.00", 2.675, "2.68"),
        ('0.0,,"M"', 1_250_000, "1.3M"),
        ('[>=1000]0.0,"k";0', 999, "999"),
        ("0 USD", 3, "3 USD"),
        ("# ?/?", 1.5, "1 1/2"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("000-0000", 5551234, "555-1234"),
        ("[h]:mm", 1.5625, "37:30"),
        ("h:mm AM/PM", 0.75, "6:00 PM"),
        ("mmm yyyy", 46082, "Mar 2026"),
        ("m/d/yy h:mm", 46082.5, "2026-03-01 12:00"),
    ],
)
def test_number_formats(code, value, text):
    assert shown(value, code) == text


def test_a_formula_that_was_never_calculated_gives_no_figure():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Total"])
        sheet.write_row(1, 0, ["Hoe", "=2*9"])
    reading = read("a.xlsx", file.getvalue())
    assert [passage.text for passage in reading.passages] == ["Item: Hoe"]
    assert "B2" in reading.warnings[0]


def test_word_symbols_hidden_styles_equations_and_forms():
    share = "<m:oMath><m:f><m:num><m:r><m:t>2</m:t></m:r></m:num><m:den><m:r><m:t>5</m:t></m:r></m:den></m:f></m:oMath>"
    box = '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar>'
    data = word(
        run("Noise must be ") + '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>' + run(" 85 dB."),
        run("We pay ") + share + run(" of it.") + run(" Offer less.", '<w:rStyle w:val="Secret"/>'),
        box + "</w:r>" + run(" Has a shed"),
    )
    assert texts("a.docx", data) == ["Noise must be ≤ 85 dB.", "We pay 2/5 of it.", "☒ Has a shed"]


def test_html_marks_can_come_from_a_stylesheet():
    css = (
        ".old{text-decoration:line-through} p .up{vertical-align:super} .no{display:none} @media print{p{display:none}}"
    )
    page = f"<html><style>{css}</style><p><i class=old>£4</i> £5<i class=up>1</i><i class=no> or less</i></p>"
    assert texts("a.html", page) == ["[struck out: £4] £5¹"]


def test_a_paragraph_before_a_list_leads_in_only_with_a_colon():
    assert texts("a.html", "<p>We open on most days</p><ul><li>Tea</ul>") == ["We open on most days", "Tea"]


@pytest.mark.parametrize(
    "minutes",
    [
        "**Decisions**\n\nBuy it.\n\n**Notes:**\n\n- It is cheap.\n\nActions\n",
        "Decisions:\n\n- Buy it.\n\nNotes\n\nIt is cheap.\n",
        "- Decisions\n  - Buy it.\n- Notes:\n  - It is cheap.\n",
        "## Decisions\nBuy it.\n## Risks\n## Notes\nIt is cheap.\n",
    ],
)
def test_bare_labels_are_headings(minutes):
    assert outline("a.md", minutes) == [(["Decisions"], "Buy it."), (["Notes"], "It is cheap.")]


@pytest.mark.parametrize("rule", ["Entries close on 14 May", "No dogs", "Budget approved", "Keep gates shut", "Fee £9"])
def test_a_bold_line_that_states_something_is_a_note(rule):
    assert texts("a.md", f"**{rule}**\n\nMore follows.") == [rule, "More follows."]


def test_names_and_a_status_are_not_labels():
    assert texts("a.md", "## Status\n\nAccepted\n\nIt stands.") == ["Accepted", "It stands."]
    assert texts("a.txt", "Present:\nAna Silva\nBen Ode\n\nWe met.") == ["Present: Ana Silva; Ben Ode", "We met."]


def test_a_note_marks_its_fields_links_checkboxes_and_numbers():
    page = "---\ndate: 2026-03-05\ntitle: Board\n---\n- [x] See [the plan](https://example.org/a_(b)).\n\n7. Pay."
    day, task, step = read("a.md", page).passages
    name, end, start, stop = day.layout["field"]
    assert (day.heading, day.text[name:end], day.text[start:stop]) == (["Board"], "date", "2026-03-05")
    [(label, end, start, stop)] = task.layout["links"]
    assert (task.text[label:end], task.text[start:stop]) == ("the plan", "https://example.org/a_(b)")
    assert (task.layout["checked"], step.layout["number"], step.locator) == (True, 7, "item 7")


@pytest.mark.parametrize(
    ("markup", "notes"),
    [
        ("It is #strike[not] £40#super[2].", ["It is [struck out: not] £40²."]),
        ('See #link("https://example.org/a")[the plan] now.', ["See the plan (https://example.org/a) now."]),
        ("Plot #box(width: 1fr, repeat[.]) 18\n\nShed #box(width: 1fr, repeat[.]) 7", ["Plot: 18", "Shed: 7"]),
        ("Members\n\n#text(20pt)[*140*]\n\nFunds\n\n#text(20pt)[*£900*]", ["Members: 140", "Funds: £900"]),
        (
            "Receipt 41 #v(2em) Paid. #pagebreak() Receipt 42 #v(2em) Owed.",
            ["Receipt 41", "Paid.", "Receipt 42", "Owed."],
        ),
    ],
)
def test_pdf_marks_and_furniture(markup, notes):
    assert texts("a.pdf", pdf(markup)) == notes


def test_a_pdf_form_gives_its_answers():
    form = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents 4 0 R/Annots[5 0 R]>> endobj
4 0 obj <</Length 41>> stream
BT /F 12 Tf 20 150 Td (Plot holder:) Tj ET
endstream endobj
5 0 obj <</Subtype/Widget/FT/Tx/T(holder)/V(Ana Silva)/Rect[100 145 250 165]>> endobj
trailer <</Root 1 0 R>>
%%EOF"""
    assert texts("a.pdf", form) == ["Plot holder: Ana Silva"]


def test_words_that_are_in_no_note_are_named_with_their_place():
    stamped = pdf("#place(left + horizon, rotate(-90deg)[Proof copy])\nThe hedge is cut in March and again in June.")
    assert read("a.pdf", stamped).warnings == ["These words of the file are in no note: “Proof copy” (page 1)."]
    [warning] = read("a.md", "| Item | Cost |\n|-|-|\n| Hoe | 9 | before tax |").warnings
    assert "before tax |” (line 3)" in warning


@pytest.mark.parametrize("name", ["guide.md", "guide.rst", "guide.html", "guide.docx", "minutes.txt", "call.vtt"])
def test_the_tally_notices_a_note_that_goes_missing(monkeypatch, name):
    assert read(name).warnings == []
    whole = formats.passages_from
    monkeypatch.setattr(formats, "passages_from", lambda *given: whole(*given)[:-1])
    assert "in no note" in read(name).warnings[0]


def test_a_zip_of_files_is_a_bundle():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        zipped.writestr("guide.docx", sample("guide.docx"))
    assert formats.is_bundle(file.getvalue())


def test_a_named_column_of_signs_is_not_joined_to_the_next():
    rows = [["Item", "Price", "Currency", "Count"], ["Hoe", 9, "£", 2]]
    assert texts("a.xlsx", workbook(rows)) == ["Item: Hoe; Price: 9; Currency: £; Count: 2"]


def test_rows_with_only_a_name_are_not_sections():
    assert texts("a.csv", "Name,Role\nAna,\nBen,Cook\nCy,\nDi,Bar\n")[:2] == ["Name: Ana", "Name: Ben; Role: Cook"]


def test_a_table_that_only_lays_out_a_page_is_read_as_prose():
    page = "<table><tr><td><table><tr><td><h1>News</h1><p>We met.</table><td>Aside.<tr><td>Foot.<td>End.</table>"
    assert outline("a.html", page)[:2] == [(["News"], "We met."), (["News"], "Aside.")]


def test_a_date_under_its_label_is_a_field_and_not_a_heading():
    assert outline("a.md", "**Date of next meeting**\n\n7 April 2026\n\nWe closed.") == [
        ([], "Date of next meeting: 7 April 2026"),
        ([], "We closed."),
    ]


def test_a_bare_parent_is_carried_by_its_children():
    assert texts("a.md", "- Tool Shed\n  - oil the lock\n- mow the paths\n  - twice") == [
        "Tool Shed: oil the lock",
        "mow the paths",
        "mow the paths: twice",
    ]


def test_word_counts_its_clauses_and_keeps_comments():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (start, style, text) in enumerate(
            [(4, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerLetter", "(%3)")]
        )
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{levels}</w:abstractNum>'))
    list_id = numbering.add_num(70).numId
    for depth in (0, 1, 0, 1, 1, 2):
        paragraph = document.add_paragraph("We pay.")
        setting = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        setting.get_or_add_ilvl().val, setting.get_or_add_numId().val = depth, list_id
    document.add_comment(paragraph.runs, "By May?", author="Ana")
    passages = read("a.docx", saved(document)).passages
    assert [passage.locator[5:] for passage in passages] == ["4", "4.1", "5", "5.1", "5.2", "(a)"]
    assert passages[-1].text == "We pay. 5.2 We pay. We pay. [comment by Ana: By May?]"
