"""Each Office, mail and chat reader on a usual file and on one ten times its size."""

import argparse
import io
import json
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import docx
import openpyxl
import pptx

from benchmarks.corpus import synthetic_notes
from benchmarks.measure import print_table
from rooms.memory.uploads.readers.formats import read_file

GROWTH = 10
MOST_RATIO = 13
LAST_ROW = 1_048_576
MOST_FOR_EMPTY_ROWS = 30  # Times the bare sheet. They must still be unpacked.
PER_SECTION = 5
ROUNDS = 3
# LibreOffice saves these from the formats that Python can write.
CONVERTED = {"docx": ["odt", "rtf"], "xlsx": ["ods", "xls"], "pptx": ["odp"]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--notes", type=int, default=300, help="in a file of the usual size")


def run(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = (_files(args.notes * times, Path(scratch)) for times in (1, GROWTH))
    rows, slow = [], []
    for kind in usual:
        (few, short), (many, long) = _measure(usual[kind]), _measure(large[kind])
        rows.append([kind, few, many, round(short * 1_000), round(long * 1_000), long / short])
        slow += [kind] if long / short > MOST_RATIO else []
    print_table(["Format", "Notes, usual", "Notes, large", "CPU ms, usual", "CPU ms, large", "Ratio"], rows)
    sheet = _workbook([note.content for note in synthetic_notes(50)])
    (_, bare), (_, formatted) = _measure(sheet), _measure(_formatted_to_the_end(sheet))
    print(f"\n50 rows take {bare:.2f} s, and {formatted:.2f} s with formatting to row {LAST_ROW:,}.")
    slow += ["empty rows"] if formatted > bare * MOST_FOR_EMPTY_ROWS else []
    if slow:
        raise SystemExit(f"The aim is at most {MOST_RATIO} times as long. Too slow: {', '.join(slow)}.")


def _measure(data: bytes) -> tuple[int, float]:
    """The count of notes, and the least CPU time of a few readings."""
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        notes = len(read_file(name="file", data=data).passages)
        times.append(time.process_time() - start)
    return notes, min(times)


def _files(count: int, folder: Path) -> dict[str, bytes]:
    texts = [note.content for note in synthetic_notes(count)]
    files = {kind: write(texts) for kind, write in WRITERS.items()}
    if not (office := shutil.which("soffice")):
        print("LibreOffice is not installed, so OpenDocument, RTF and .xls are left out.")
        return files
    for kind, others in CONVERTED.items():
        (original := folder / f"file.{kind}").write_bytes(files[kind])
        for other in others:
            options = [f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", other]
            subprocess.run([office, *options, "--outdir", folder, original], check=True, capture_output=True)
            files[other] = original.with_suffix(f".{other}").read_bytes()
    return files


def _saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(file := io.BytesIO())
    return file.getvalue()


def _document(texts: list[str]) -> bytes:
    document = docx.Document()
    for index, text in enumerate(texts):
        if index % (4 * PER_SECTION) == 0:
            document.add_heading(f"Part {index}")
        document.add_paragraph(text)
    return _saved(document.save)


def _workbook(texts: list[str]) -> bytes:
    book = openpyxl.Workbook()
    for row in [("Number", "Remark", "Cost"), *((index, text, index * 1.5) for index, text in enumerate(texts))]:
        book.worksheets[0].append(row)
    return _saved(book.save)


def _formatted_to_the_end(workbook: bytes) -> bytes:
    empty = "".join(f'<row r="{row}"><c r="A{row}" s="0"/></row>' for row in range(100, LAST_ROW + 1)).encode()
    file, original = io.BytesIO(), zipfile.ZipFile(io.BytesIO(workbook))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(b"</sheetData>", empty + b"</sheetData>"))
    return file.getvalue()


def _deck(texts: list[str]) -> bytes:
    deck = pptx.Presentation()
    for start in range(0, len(texts), 2 * PER_SECTION):
        title, body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders
        title.text, body.text = f"Part {start}", "\n".join(texts[start : start + 2 * PER_SECTION])
    return _saved(deck.save)


def _mailbox(texts: list[str]) -> bytes:
    return "".join(
        f"From ana@example.org Tue Mar  3 10:00:00 2026\nFrom: Ana <ana@example.org>\nDate: 3 Mar 2026 10:00 +0000\n"
        f"Subject: Part {index // PER_SECTION}\n\nHi all,\n\n{text}\n\nThanks,\nAna\n\n"
        for index, text in enumerate(texts)
    ).encode()


def _slack_export(texts: list[str]) -> bytes:
    messages = [{"user": "U1", "text": text, "ts": f"{1_772_528_400 + at}.000100"} for at, text in enumerate(texts)]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as export:
        export.writestr("users.json", json.dumps([{"id": "U1", "real_name": "Ana"}]))
        export.writestr("channels.json", json.dumps([{"id": "C1", "name": "general"}]))
        export.writestr("general/2026-03-03.json", json.dumps(messages))
    return file.getvalue()


WRITERS = {"docx": _document, "xlsx": _workbook, "pptx": _deck, "mbox": _mailbox, "Slack": _slack_export}
