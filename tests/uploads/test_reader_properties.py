"""No reader crashes, and none loses a word."""

import contextlib
import csv
import io
import json
import re

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.wording import pieces
from tests.uploads.builders import SAMPLES, pdf, read, sample, saved, workbook

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)
KINDS = ["heading", "subheading", "paragraph", "lead-in", "item"]
CELLS = ["", "", "Word{}", "Label{}:", "Name", "12", "2026", "£", ")", "kg", "3 May", "It is {}."]
outlines = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(1, 40)), min_size=1, max_size=12)


def marked(*patterns):
    by_kind = dict(zip(KINDS, patterns, strict=True))
    return lambda parts: "\n\n".join(by_kind[kind].format(text, rule=len(text)) for kind, text in parts)


def word_file(parts):
    document = docx.Document()
    styles = dict(zip(KINDS, ["Heading 1", "Heading 2", None, None, "List Bullet"], strict=True))
    for kind, text in parts:
        document.add_paragraph(text, styles[kind])
    return saved(document)


def grid(parts):
    return [text.split(maxsplit=3) for _, text in parts]


def csv_file(parts):
    csv.writer(file := io.StringIO()).writerows(grid(parts))
    return file.getvalue()


def cues(parts):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:59,000\n{text}\n\n" for n, (_, text) in enumerate(parts))


plain = marked("{}\n=====", "{}\n-----", "{}.", "{}:", "- {}")
WRITERS = {
    "a.txt": plain,
    "a.md": marked("# {}", "## {}", "{}.", "{}:", "- {}"),
    "a.rst": marked("{0}\n{0:=<{rule}.0}", "{0}\n{0:-<{rule}.0}", "{}.", "{}:", "- {}"),
    "a.html": marked("<h1>{}</h1>", "<h2>{}</h2>", "<div>{}.</div>", "{}:", "<ul><li>{}</ul>"),
    "a.pdf": lambda parts: pdf(marked("= {}", "== {}", "{}.", "{}:", "- {}")(parts)),
    "a.docx": word_file,
    "a.csv": csv_file,
    "a.xlsx": lambda parts: workbook(grid(parts)),
    "a.jsonl": lambda parts: "\n".join(json.dumps({kind: text}) for kind, text in parts),
    "a.srt": cues,
    "a.eml": lambda parts: "From: a@example.org\nSubject: Notes\n\n" + plain(parts),
}


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(outline=outlines)
def test_no_word_is_lost(name, outline):
    parts = [(kind, " ".join(f"w{n}é{i}" for i in range(length))) for n, (kind, length) in enumerate(outline)]
    passages = read(name, WRITERS[name](parts)).passages
    kept = set(re.findall(r"\w+", " ".join(" ".join([*passage.heading, passage.text]) for passage in passages)))
    assert {word for _, text in parts for word in text.split()} <= kept


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
@seeded
@given(at=st.floats(0, 1), cut=st.integers(0, 40), noise=st.binary(max_size=6) | st.text(max_size=12).map(str.encode))
def test_a_damaged_file_gives_storable_notes_or_a_reason(name, at, cut, noise):
    data = sample(name)
    start = int(at * len(data))
    with contextlib.suppress(UnreadableFile):
        for passage in read(name, data[:start] + noise + data[start + cut :]).passages:
            assert passage.text.strip()
            assert b"\x00" not in passage.text.encode()
            assert len(passage.text) <= limits.NOTE_CHARACTERS


@settings(seeded, max_examples=200)
@given(text=st.text("aB .\n。", max_size=200), limit=st.integers(5, 50))
def test_splitting_keeps_every_character_within_the_limit(text, limit):
    parts = list(pieces(text, limit))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(map(len, parts)) <= limit


@settings(seeded, max_examples=150)
@given(rows=st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=6), min_size=1, max_size=8))
def test_any_grid_is_read_with_every_word_accounted_for(rows):
    rows = [[cell.format(f"{'abcdefgh'[y]}{'stuvwx'[x]}") for x, cell in enumerate(row)] for y, row in enumerate(rows)]
    page = "".join("<tr>" + "".join(f"<td colspan={len(cell) % 2 + 1}>{cell}" for cell in row) for row in rows)
    for name, data in ("a.csv", "\n".join(map(",".join, rows))), ("a.html", f"<table>{page}</table>"):
        with contextlib.suppress(UnreadableFile):
            assert not any("in no note" in warning for warning in read(name, data).warnings)
