from email.message import EmailMessage

import docx
import pytest
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from rooms.memory.uploads.readers import limits
from tests.uploads.builders import read, sample, saved, texts

MUST = "Before the first customer, staff must: "


@pytest.mark.parametrize("name", ["guide.md", "guide.rst", "guide.html", "guide.docx"])
def test_one_guide_gives_the_same_notes_in_every_format(name):
    passages = read(name).passages
    assert [passage.text for passage in passages[1:]] == [
        MUST + "unlock the terrace",
        MUST + "check the fridges",
        MUST + "check the fridges: milk below 5 °C",
        MUST + "check the fridges: fish on ice",
        MUST + "count the float of €150",
        "Switch on the boiler.",
        "Flush the coffee machine.",
        "Supplier: Müller & Sons; Goods: Bread; Day: Monday",
        "Supplier: Nordkai; Goods: Fish, smoked and fresh, delivered to the back door before the café opens for the "
        "day; Day: Friday",
        "Orders go through the portal (https://example.org/orders). Staff should order a week ahead.",
        "Never leave the till open.",
        "till --close",
    ]
    assert passages[1].heading == ["Harbour café guide", "Opening up"]
    assert passages[1].layout == {"form": "item", "lead_in": len(MUST), "ordered": False, "depth": 0}
    assert (passages[3].layout["depth"], passages[6].layout["ordered"]) == (1, True)
    assert [passage.layout["form"] for passage in passages[-2:]] == ["quote", "code"]
    assert (passages[1].normative_force, passages[10].normative_force) == ("required", "recommended")


def test_wrapped_text_is_joined_and_separate_lines_are_not():
    assert texts("minutes.txt")[1:] == [
        "We agreed to: keep the café open",
        "We agreed to: hire two more staff for the summer",
        "Launch is in March.",
        "Ana leads design.",
    ]


def test_a_long_paragraph_is_split_between_sentences():
    notes = texts("long.txt", "The ferry leaves at noon. " * 400)
    assert all(len(note) <= limits.PARAGRAPH_CHARACTERS and note.endswith("noon.") for note in notes)


def test_a_heading_with_nothing_under_it_is_kept():
    assert texts("a.md", "# Launch is cancelled\n\n# Costs\n\nNone.") == ["Launch is cancelled", "None."]


def test_markdown_keeps_placeholders_and_marks_struck_text():
    assert texts("a.md", "Use <name> in the <title> tag, ~~not~~ now.") == [
        "Use <name> in the <title> tag, [struck out: not] now."
    ]


def test_restructured_text_never_reads_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private words")
    reading = read("a.rst", f"Hello.\n\n.. include:: {other}\n\n.. raw:: html\n   :file: {other}\n")
    assert [passage.text for passage in reading.passages] == ["Hello."]
    assert len(reading.warnings) == 2


def test_sphinx_markup_keeps_its_words():
    assert texts("a.rst", "Call :func:`close`.\n\n.. deprecated:: 2.0\n\n   Use the till.\n") == [
        "Call close.",
        "deprecated 2.0: Use the till.",
    ]


def test_html_leaves_out_scripts_navigation_and_hidden_text():
    page = "<nav>Home</nav><script>x()</script><p hidden>No</p><div>One <b>fact</b>.<p>Another.</p>Last.</div>"
    assert texts("a.html", page) == ["One fact.", "Another.", "Last."]


def test_a_tall_html_cell_belongs_to_each_row():
    page = "<table><tr><th>Team<th>Name<tr><td rowspan=2>Bar<td>Ana<tr><td>Ben</table>"
    assert texts("a.html", page) == ["Team: Bar; Name: Ana", "Team: Bar; Name: Ben"]


def test_word_accepts_tracked_changes_and_drops_headers():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_paragraph().add_run("Dates").bold = True
    paragraph = document.add_paragraph("Launch is in ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>March</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>June.</w:t></w:r></w:ins>"))
    reading = read("a.docx", saved(document))
    assert [(passage.heading, passage.text) for passage in reading.passages] == [(["Dates"], "Launch is in June.")]
    assert "tracked changes" in reading.warnings[0]


@pytest.mark.parametrize("name", ["call.vtt", "call.srt"])
def test_a_transcript_points_to_speaker_and_time(name):
    assert [(passage.locator, passage.text) for passage in read(name).passages] == [
        ("Zoë at 00:01:02", "Zoë: The café reopens on the first of March."),
        ("Ben at 00:01:08", "Ben: I will order the bread."),
    ]


def test_an_email_is_read_with_its_attachments():
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "Zoë <zoe@example.org>", "Stock", "1 Mar 2026 09:00 +0100"
    message.set_content("Prices are attached, café too.", charset="iso-8859-1", cte="quoted-printable")
    message.add_attachment(sample("stock.tsv"), maintype="text", subtype="plain", filename="stock.tsv")
    message.add_attachment(b"%PDF-1.7 cut", maintype="application", subtype="pdf", filename="cut.pdf")
    reading = read("a.eml", message.as_bytes())
    body, row = reading.passages[:2]
    assert (body.text, body.locator) == ("Prices are attached, café too.", "Zoë on 1 March 2026")
    assert (row.heading, row.locator) == (["Stock", "stock.tsv"], "row 2")
    assert "cut.pdf" in reading.warnings[0]


@pytest.mark.parametrize(
    ("text", "force"),
    [
        ("Visitors must sign in.", "required"),
        ("Staff may not smoke.", "required"),
        ("You should rest, and may leave early.", "recommended"),
        ("Members may resign.", "optional"),
        ("We launch in May.", "informative"),
        ("It may have rained.", "informative"),
        ("Should we move the launch?", "informative"),
    ],
)
def test_force_is_given_only_where_the_words_carry_it(text, force):
    assert read("a.txt", text).passages[0].normative_force == force


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("lines", [["Launch is in March", "Ana leads design"], ["ana: can we move it", "ben: no"]])
def test_jottings_on_consecutive_lines_are_separate_notes(name, lines):
    assert texts(name, "\n".join(lines)) == lines


def test_steps_keep_their_lead_in_after_a_block_of_code():
    assert texts("a.md", "To close:\n\n1. Count\n   ```\n   till\n   ```\n2. Lock")[-1] == "To close: Lock"


def test_a_name_that_finishes_the_line_above_is_not_a_heading():
    minutes = "1\\. Apologies for absence accepted from:\n\nCllr A Reed\n\n2\\. The last minutes were agreed.\n"
    assert [(passage.heading, passage.text) for passage in read("a.md", minutes).passages] == [
        ([], "Apologies for absence accepted from: Cllr A Reed"),
        ([], "The last minutes were agreed."),
    ]
