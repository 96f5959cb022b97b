"""One document, one workbook and one deck, as LibreOffice saves each in several formats."""

import io
import zipfile
from pathlib import Path

import pytest

from rooms.memory.uploads.readers.formats import is_bundle, original_of
from tests.uploads.builders import read, texts

SAVED = Path(__file__).parent / "saved"


def saved_file(name):
    return (SAVED / name).read_bytes()


def repacked(name, *changes):
    original, file = zipfile.ZipFile(SAVED / name), io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for part in original.namelist():
            data = original.read(part)
            for old, new in changes:
                data = data.replace(old, new)
            copy.writestr(part, data)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "pdf"])
def test_minutes(kind):
    reading = read("file", saved_file(f"minutes.{kind}"))
    address = "" if kind == "pdf" else " (https://example.org/list)"  # This PDF stores no links.
    assert [(passage.heading[-1], passage.text) for passage in reading.passages] == [
        ("Allotment society minutes", "Date: 3 March 2026"),
        ("Allotment society minutes", "Place: Scout hut"),
        ("Allotment society minutes", "Chair: Zoë Adler"),
        ("Allotment society minutes", "Minutes: Ben Ode"),
        ("Water", "The new butt holds 2 m³ and costs £500¹. It comes on [struck out: Monday] Thursday."),
        ("Water", "Hoses must be off by dusk"),
        ("Water", f"Prices are in the catalogue{address}."),
        ("Decisions", "Buy the butt."),
        ("Decisions", "Mend the tap."),
        ("Action items", "☐ Ben to ring the supplier."),
        ("Action items", "☒ Zoë to read the meter."),
        ("Accounts", "Fund: North plots; Water Planned: 100; Water Spent: 130"),
        ("Accounts", "Fund: South plots; Water Planned: 40; Water Spent: 35"),
        ("Accounts", "The meeting closed at nine, and the members went out to look at the hedge by the lane."),
    ]
    step, action = reading.passages[8:10]
    assert step.locator.endswith("item 2")
    assert action.heading == ["Allotment society minutes", "Water", "Action items"]
    assert reading.warnings == []


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_orders(kind):
    reading = read("file", saved_file(f"orders.{kind}"))
    assert [(passage.locator, passage.text.replace("Delivery ", "")) for passage in reading.passages] == [
        (
            "row 5",
            "Item: Compost; Weight: 850 kg; Day: 2026-04-03; Price: R$ 1,200.00 [comment: Before tax]; "
            "Remark: Covers 40 m²",
        ),
        (
            "row 7",
            "Item: Gravel; Weight: 300 kg; Day: 2026-05-01; Price: R$ 333.33; "
            "Remark: Quote (https://example.org/quote)",
        ),
        ("row 8", "Item: [struck out: Bark]; Weight: 75 kg; Day: 2026-05-02; Price: (R$ 12.50); Remark: Refund"),
        ("row 1", "Venue: Scout hut"),
        ("row 2", "Date: 12 June"),
        ("row 3", "Deposit: £40"),
    ]
    assert reading.passages[0].heading == ["Orders", "Spring orders"]
    assert reading.warnings == [
        "Hidden rows of “Orders” were left out: 6.",
        "Hidden columns of “Orders” were left out: E.",
        "The hidden sheet “Wages” was left out.",
    ]


@pytest.mark.parametrize("kind", ["pptx", "odp"])
def test_slides(kind):
    reading = read("file", saved_file(f"open-day.{kind}"))
    assert [(passage.locator, passage.heading[-1], passage.text) for passage in reading.passages] == [
        ("slide 1", "Open day", "Plans as they stand."),
        ("slide 2", "Stalls", "Seed swap: Bring envelopes"),
        ("slide 2", "Stalls", "Tea costs [struck out: £2] £3"),
        ("slide 2", "Speaker’s notes", "The urn is borrowed."),
        ("slide 3", "Rota", "Gate: North; Steward: Ana"),
        ("slide 3", "Rota", "Gate: South; Steward: Ben"),
        ("slide 4", "Chart: Plants", "May; Plants: 120"),
        ("slide 4", "Chart: Plants", "June; Plants: 340"),
    ]
    assert reading.warnings == ["The hidden slide 5 was left out."]


@pytest.mark.parametrize("name", ["minutes.docx", "orders.xlsx", "open-day.pptx"])
def test_strict_files_and_templates_read_like_plain_ones(name):
    families = [b"wordprocessingml", b"spreadsheetml", b"presentationml", b"drawingml", b"officeDocument"]
    strict = [(b"schemas.openxmlformats.org/%s/2006/" % each, b"purl.oclc.org/ooxml/%s/" % each) for each in families]
    template = [(kind + b".main+xml", b"template.main+xml") for kind in (b"document", b"sheet", b"presentation")]
    assert texts(name, repacked(name, *strict, *template)) == texts(name, saved_file(name))


def test_the_original_keeps_a_sheet_as_it_is_laid_out():
    booking = original_of(name="a.ods", data=saved_file("orders.ods"))[-1]
    assert (booking.title, booking.rows[:2]) == ("Booking", [["Venue", "Scout hut"], ["Date", "12 June"]])


def test_a_document_is_not_a_zip_of_files():
    assert not any(is_bundle(path.read_bytes()) for path in SAVED.iterdir())
