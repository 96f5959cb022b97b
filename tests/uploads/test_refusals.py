import io
import zipfile

import pytest
from PIL import Image

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import read_file
from tests.uploads.builders import pdf, read, sample, workbook


def picture(form):
    file = io.BytesIO()
    Image.new("RGB", (300, 400), "grey").save(file, form)
    return file.getvalue()


def archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("a.txt", "Hello.")
    return file.getvalue()


REFUSALS = {
    "empty.txt": (lambda: b" \n", "empty"),
    "rule.md": (lambda: b"---\n", "no text"),
    "program.txt": (lambda: bytes(range(256)) * 8, "binary"),
    "photo.docx": (lambda: picture("PNG"), "picture"),
    "scan.pdf": (lambda: picture("PDF"), "scan"),
    "locked.pdf": (lambda: sample("locked.pdf"), "encrypted"),
    "cut.pdf": (lambda: pdf("Hello.")[:900], "cut short"),
    "cut.docx": (lambda: sample("guide.docx")[:3000], "cut short"),
    "old.doc": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old Office format"),
    "files.zip": (archive, "zip archive"),
    "quote.csv": (lambda: b'Item,Price\n"Bread,3\nMilk,2\nEel,4\n', "Row 2 opens a quotation mark"),
    "broken.jsonl": (lambda: b'{"a": 1}\n{"a": \n', "line 2"),
    "deep.jsonl": (lambda: b'{"a":' * 5000 + b"1" + b"}" * 5000, "nested"),
    "deep.html": (lambda: b"<div>" * 5000 + b"Hello", "nested"),
    "deep.md": (lambda: b"> " * 200 + b"Hello", "nested"),
    "wide.csv": (lambda: (b"a," * 600 + b"a\n") * 2, "columns"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(name):
    make, cause = REFUSALS[name]
    with pytest.raises(UnreadableFile, match=cause):
        read(name, make())


@pytest.mark.parametrize(
    ("limit", "make", "cause"),
    [
        ("FILE_BYTES", lambda: b"Hello.", "larger than"),
        ("UNPACKED_BYTES", lambda: sample("guide.docx"), "unpacks to"),
        ("PAGES", lambda: pdf("a #pagebreak() b #pagebreak() c"), "3 pages"),
        ("ROWS", lambda: sample("stock.csv"), "2 rows"),
        ("ROWS", lambda: workbook([["a", "b"]] * 5), "2 rows"),
        ("CELLS", lambda: workbook([["a", "b"]] * 2), "2 cells"),
        ("MESSAGES", lambda: b"From a Sun Mar  1 09:00:00 2026\nFrom: a\n\nYes.\n" * 3, "2 messages"),
        ("PASSAGES", lambda: sample("guide.md"), "2 notes"),
    ],
)
def test_limits(monkeypatch, limit, make, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UnreadableFile, match=cause):
        read("file", make())


def test_a_failure_to_report_progress_is_not_blamed_on_the_file():
    def report(done, total):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        read_file(name="a.pdf", data=pdf("Hello."), report_progress=report)
