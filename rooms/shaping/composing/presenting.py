"""The ways in which a section sets out its lines."""

from collections.abc import Callable
from itertools import groupby

from loomworks.language.words import plain_words
from rooms.manifestation.organising.material import FRONT_MATTER, Note, continues
from rooms.shaping.composing.parts import Line, Piece, Present, piece_of, row_of

LONGEST_BULLET = 320
WIDEST_LONE_ROW = 5
FIELDS = ("Field", "Value")
Column = tuple[str, Callable[[Line], str]]

DATE: Column = ("Date", lambda line: line.shown_date)
TOPIC: Column = ("Topic", lambda line: line.topic)


def as_paragraphs(lines: list[Line]) -> list[Piece]:
    return [piece_of("paragraph", line.text, line) for line in lines]


def as_dated_paragraphs(lines: list[Line]) -> list[Piece]:
    return [piece_of("paragraph", _with_date(line), line) for line in lines]


def as_bullets(lines: list[Line]) -> list[Piece]:
    """A bullet for each line, with its date; one line alone is a paragraph."""
    kind = "item" if len(lines) > 1 else "paragraph"
    return [piece_of(kind, _with_date(line), line) for line in lines]


def as_points(lines: list[Line]) -> list[Piece]:
    """A passage taken from under its heading needs that heading beside it."""
    if len({line.topic for line in lines}) > 1 and all(line.topic and line.notes[0].heading for line in lines):
        return as_table(TOPIC, ("Detail", _with_date))(lines)
    return [
        piece_of("item", f"{line.topic}: {line.text}" if _needs_topic(line) else _with_date(line), line)
        for line in lines
    ]


def as_table(*columns: Column) -> Present:
    """A column that is empty in every row is left out."""

    def present(lines: list[Line]) -> list[Piece]:
        used = [(name, cell) for name, cell in columns if any(cell(line) for line in lines)]
        if len(used) < 2:
            return as_bullets(lines)
        names = tuple(name for name, _ in used)
        return [row_of(names, tuple(cell(line) or "—" for _, cell in used), line) for line in lines]

    return present


def as_written(lines: list[Line]) -> list[Piece]:
    """Whole notes in the form that they had: lists under one lead-in, rows as tables, loose facts as bullets."""
    pieces: list[Piece] = []
    for form, run in groupby(lines, key=_form):
        own = list(run)
        if form == "item":
            _add_list(pieces, own)
        elif form == "row":
            pieces += _table(own)
        elif form == "fields":
            pieces += [row_of(FIELDS, field, line) for line in own for field in line.notes[0].fields]
        elif form == "fact":
            pieces += [piece_of("item" if len(own) > 1 else "paragraph", line.text, line) for line in own]
        else:
            pieces += [piece_of(form, line.text, line) for line in own]
    return pieces


def _form(line: Line) -> str:
    note = line.notes[0]
    if line.by_model or line.text != note.text:
        return "paragraph"
    if note.form in ("item", "code", "quote") or (note.form == "row" and note.layout.get("cells")):
        return note.form
    if note.fields and line.topic == FRONT_MATTER:
        return "fields"
    loose = not note.heading and not note.locator and len(note.text) <= LONGEST_BULLET and "\n" not in note.text
    return "fact" if loose else "paragraph"


def _needs_topic(line: Line) -> bool:
    return bool(line.topic and line.notes[0].heading and not line.day and not line.by_model)


def _with_date(line: Line) -> str:
    return with_date(line.text, line)


def with_date(text: str, line: Line) -> str:
    if not line.shown_date or line.shown_date in text:
        return text
    return f"{text.removesuffix('.')} ({line.shown_date})."


def _add_list(pieces: list[Piece], lines: list[Line]) -> None:
    previous: Note | None = None
    said = set(plain_words(pieces[-1].text)) if pieces else set()
    level = -1
    for line in lines:
        note = line.notes[0]
        lead_in = note.lead_in
        if previous and continues(previous, note):
            # A nested item's lead-in repeats its parents, which are on the page unless they were left out.
            repeated = set(plain_words(lead_in)) <= said
        else:
            repeated = bool(pieces) and pieces[-1].text.rstrip(":. ").endswith(lead_in.rstrip(":. "))
        if lead_in and not repeated:
            pieces.append(piece_of("paragraph", lead_in, line))
            level = -1
        level = min(note.layout.get("depth", 0), level + 1)
        pieces.append(piece_of("item", note.body, line, level=level, ordered=bool(note.layout.get("ordered"))))
        said.update(plain_words(note.text))
        previous = note


def cells_of(note: Note) -> list[tuple[str, str]]:
    return [(note.text[a:b], note.text[c:d]) for a, b, c, d in note.layout["cells"]]


def _table(lines: list[Line]) -> list[Piece]:
    """Rows leave out their empty cells, so a table's columns are the union of its rows' names."""
    tables: list[tuple[list[str], list[Line]]] = []
    pieces: list[Piece] = []
    for line in lines:
        names = [name for name, _ in cells_of(line.notes[0])]
        shared = set(names) & set(tables[-1][0]) if tables else set()
        if not tables or 2 * len(shared) < min(len(names), len(tables[-1][0])) + 1:
            tables.append(([], []))
        columns = tables[-1][0]
        for index, name in enumerate(names):
            if name not in columns:
                columns.insert(columns.index(names[index - 1]) + 1 if index else 0, name)
        tables[-1][1].append(line)
    for columns, rows in tables:
        if len(rows) == 1 and len(columns) > WIDEST_LONE_ROW and not rows[0].notes[0].layout["cells"][0][0]:
            pieces += [row_of(FIELDS, cell, rows[0]) for cell in cells_of(rows[0].notes[0])]
            continue
        caption = ""
        for line in rows:
            note = line.notes[0]
            cells = cells_of(note)
            if len(dict(cells)) < len(cells):
                pieces.append(piece_of("paragraph", note.text, line))
                continue
            if (opening := note.text[: note.layout["cells"][0][0]].strip()) not in ("", caption):
                pieces.append(piece_of("paragraph", caption := opening, line))
            pieces.append(row_of(tuple(columns), tuple(dict(cells).get(name, "") for name in columns), line))
    return pieces
