"""Files made on the spot, in the formats that are not plain text."""

import io
from pathlib import Path

import openpyxl
import typst

from rooms.memory.uploads.readers.formats import read_file

SAMPLES = Path(__file__).parent / "samples"


def sample(name):
    return (SAMPLES / name).read_bytes()


def read(name, data=None):
    data = sample(name) if data is None else data
    return read_file(name=name, data=data.encode() if isinstance(data, str) else data)


def texts(name, data=None):
    return [passage.text for passage in read(name, data).passages]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(rows, arrange=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    arrange(book.active)
    return saved(book)


def pdf(markup):
    return typst.compile(markup.encode(), ignore_system_fonts=True)
