"""Rich Text Format. striprtf gives its vocabulary and its plain text, but drops the marks and tables read here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from striprtf import striprtf

from rooms.memory.uploads.readers import marks
from rooms.memory.uploads.readers.blocks import Block, Cell, Row, Source, UnreadableFile, check_nesting, check_size
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.grids import EMPTY, cell_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.office.word import EMBEDDED, HYPERLINK, TRACKED, styled_blocks

TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}[\r\n]*)+)|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
# Groups whose text is gathered for a purpose, and groups that only wrap more of the document.
GATHERED = {"fonttbl", "stylesheet", "fldinst", "footnote", "annotation", "listtext", "pntext"}
WRAPPERS = {"shp", "shpinst", "shptxt", "shpgrp", "nesttableprops", "formfield", "ud", "object", "result", "moMath"}
MATHS = {"moMathPara", "mr", "mf", "mnum", "mden", "me", "msSup", "msup", "msSub", "msub", "md", "mrad"}
AROUND = {
    "mnum": ("(", ")/"),
    "mden": ("(", ")"),
    "msup": ("^(", ")"),
    "msub": ("_(", ")"),
    "md": ("(", ")"),
    "mrad": ("√(", ")"),
}
SWITCHES = {"b": "bold", "strike": "struck", "striked": "struck", "super": "raised", "up": "raised", "sub": "lowered"}


def read_rich_text(source: Source) -> Iterator[Block]:
    text = text_of(source)
    if source.data.lstrip().startswith(b"{\\rtf") and not text.rstrip().endswith("}"):
        raise UnreadableFile("It is damaged or cut short. Save or download it again.")
    reader = _Reader(source)
    for token in TOKEN.finditer(text):
        reader.take(*token.groups())
    reader.end_paragraph()
    reader.close_tables(0)
    source.plain += [("", line) for line in striprtf.rtf_to_text(text, errors="replace").split("\n")]
    return iter(reader.blocks)


@dataclass
class _Group:
    """What a brace saves, and its partner restores."""

    marks: Run = Run()  # noqa: RUF009 (a tuple)
    into: str = "body"
    opened: str = ""
    font: int = 0
    hidden: bool = False
    stand_ins: int = 1  # How many characters follow a Unicode one, for readers that cannot show it.
    paragraph: dict[str, int] = field(default_factory=dict)


@dataclass
class _Table:
    rows: list[list[tuple[Cell, int, str]]] = field(default_factory=list)  # With each cell's right edge and merging.
    cells: list[Cell] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    edges: list[tuple[int, str]] = field(default_factory=list)
    merging: str = ""
    is_header: bool = False

    def block(self) -> Block:
        """A wide cell is known only by its edges, which reach past those of other rows' cells."""
        columns = sorted({round(edge / 20) for row in self.rows for _, edge, _ in row})
        check_size(rows=len(self.rows), columns=len(columns))
        rows: list[Row] = []
        for row in self.rows:
            cells: list[Cell] = []
            for cell, edge, merging in row:
                if merging == "clvmrg" and rows and not cell.text:
                    cell = (rows[-1].cells[len(cells) :] or [EMPTY])[0]
                elif merging == "clmrg" and cells and not cell.text:
                    cell = cells[-1]
                cells += [cell] * max(columns.index(round(edge / 20)) + 1 - len(cells), 1)
            rows.append(Row("", cells))
        return Block("table", rows=rows)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.groups = [_Group()]
        self.runs: dict[str, list[Run]] = {"body": []}
        self.blocks: list[Block] = []
        self.tables: list[_Table] = []
        self.names: dict[tuple[str, int], str] = {}  # Of fonts and of styles.
        self.encodings: dict[int, str] = {}
        self.encoding, self.to_skip, self.is_optional = "cp1252", 0, False
        self.form: dict[str, int] = {}

    def take(
        self,
        word: str | None,
        number: str | None,
        coded: str | None,
        symbol: str | None,
        brace: str | None,
        text: str | None,
    ) -> None:
        group = self.groups[-1]
        if brace:
            self.to_skip = 0
            if brace == "{":
                check_nesting(len(self.groups) // 5)
                self.groups.append(replace(group, opened=""))
            elif len(self.groups) > 1:
                self.close(group)
        elif group.into == "nowhere":
            return
        elif coded:
            data = bytes.fromhex(re.sub(r"\\'|\s", "", coded))
            data, self.to_skip = data[self.to_skip :], max(self.to_skip - len(data), 0)
            self.say(data.decode(self.encodings.get(group.font, self.encoding), "replace"))
        elif text:
            text, self.to_skip = text[self.to_skip :], max(self.to_skip - len(text), 0)
            self.say(text)
        elif symbol == "*":
            self.is_optional = True
        elif symbol in {"\n", "\r"}:
            self.control("par", 1)
        elif symbol:
            self.say(striprtf.specialchars.get(symbol, ""))
        elif word:
            self.control(word, int(number) if number else 1)
            self.is_optional = False

    def say(self, text: str) -> None:
        group = self.groups[-1]
        if group.into in {"fonttbl", "stylesheet"}:
            key = (group.into, group.font if group.into == "fonttbl" else group.paragraph.get("s", -1))
            self.names[key] = self.names.get(key, "") + text.rstrip(";")
        elif group.hidden:
            self.source.left_out.append(text)
        elif text:
            shown = marks.in_font(text, self.names.get(("fonttbl", group.font), ""))
            self.source.left_out += [text] if shown != text else []
            self.runs.setdefault(group.into, []).append(group.marks.saying(shown))

    def control(self, word: str, number: int) -> None:
        group = self.groups[-1]
        if word in GATHERED:
            group.into = group.opened = word
        elif word in WRAPPERS | MATHS or word in {"field", "fldrslt"}:
            group.opened = word
            self.say(AROUND.get(word, ("", ""))[0])
            if word == "object":
                self.source.warn(EMBEDDED)
        elif word in {"fftype", "ffres", "ffdefres"}:
            self.form[word] = number
        elif word in striprtf.destinations or self.is_optional:
            group.into = "nowhere"
        elif word in SWITCHES:
            group.marks = group.marks._replace(**{SWITCHES[word]: number != 0})  # type: ignore[arg-type]
        elif word in {"plain", "nosupersub"}:
            kept = Run(link=group.marks.link) if word == "plain" else group.marks._replace(raised=False, lowered=False)
            group.marks, group.hidden = kept, group.hidden and word != "plain"
        elif word in {"v", "deleted", "revised"}:
            group.hidden = number != 0 if word != "revised" else group.hidden
            if word != "v":
                self.source.warn(TRACKED)
        elif word == "u":
            self.say(chr(number % 0x10000))
            self.to_skip = group.stand_ins
        elif word == "uc":
            group.stand_ins = number
        elif word == "f":
            group.font = number
        elif word == "fcharset" and number > 2 and number in striprtf.charset_map:
            self.encodings[group.font] = striprtf.charset_map[number]
        elif word == "ansicpg" and number:
            self.encoding = {10_000: "mac_roman", 65_001: "utf-8"}.get(number, f"cp{number}")
        elif word in {"pard", "intbl", "itap", "s", "ls", "ilvl", "outlinelevel"}:
            group.paragraph = {} if word == "pard" else group.paragraph | {word: number}
        elif group.into != "body":
            self.say(" " if word in {"par", "tab", "line"} else striprtf.specialchars.get(word, ""))
        elif word in {"par", "sect", "page"}:
            self.end_paragraph()
        elif word in {"cell", "nestcell", "row", "nestrow", "trowd", "trhdr", "cellx", "clvmrg", "clmrg"}:
            self.table_control(word, number)
        else:
            self.say(striprtf.specialchars.get(word, ""))

    def close(self, group: _Group) -> None:
        if group.into != "nowhere":
            self.say(AROUND.get(group.opened, ("", ""))[1])
        if len(self.groups) == 2 or (group.opened == "shptxt" and self.runs["body"]):
            self.end_paragraph()
        self.groups.pop()
        outer = self.groups[-1]
        if group.opened in {"footnote", "annotation"}:
            aside = marks.aside(self.gathered(group.opened), "comment" if group.opened == "annotation" else "")
            self.runs.setdefault(outer.into, []).append(aside)
        elif group.opened == "fldinst":
            instruction = self.gathered("fldinst")
            if address := HYPERLINK.match(instruction):
                outer.marks = outer.marks._replace(link=address[1])
            elif symbol := re.match(r'\s*SYMBOL (\d{1,3}) \\f "([^"]+)"', instruction):
                self.say(marks.in_font(chr(int(symbol[1])), symbol[2]))
            elif "FORMCHECKBOX" in instruction:
                state = self.form.get("ffres", 25)  # 25 stands for the default.
                self.say(marks.TICKED if (self.form.get("ffdefres") if state == 25 else state) else marks.UNTICKED)
            self.form = {}

    def gathered(self, name: str) -> str:
        return self.source.written(_whole(self.runs.pop(name, []))).strip()

    def end_paragraph(self) -> None:
        about = self.groups[-1].paragraph
        runs, self.runs["body"] = _whole(self.runs["body"]), []
        marker = self.gathered("listtext") + self.gathered("pntext")
        self.source.left_out.append(marker)
        depth = about.get("itap", 1) if about.get("intbl") or about.get("itap") else 0
        if not runs:
            return
        self.close_tables(depth)
        outline = about.get("outlinelevel", 9)
        number = marker if re.search(r"\w[.)]|\d", marker) else "" if marker or "ls" in about else None
        style = self.names.get(("stylesheet", about.get("s", -2)), "").strip().lower()
        blocks = styled_blocks(
            runs,
            self.source,
            style=style,
            outline=outline if outline < 9 else None,
            number=number,
            depth=about.get("ilvl", 0),
        )
        (self.table(depth).blocks if depth else self.blocks).extend(blocks)

    def table(self, depth: int) -> _Table:
        check_nesting(depth)
        self.tables += [_Table() for _ in range(len(self.tables), depth)]
        return self.tables[depth - 1]

    def close_tables(self, depth: int) -> None:
        while len(self.tables) > depth:
            table = self.tables.pop()
            loose = [block for cell in table.cells for block in cell.blocks] + table.blocks
            (self.tables[-1].blocks if self.tables else self.blocks).extend(
                [table.block(), *loose] if table.rows else loose
            )

    def table_control(self, word: str, number: int) -> None:
        group = self.groups[-1]
        is_nested = word.startswith("nest") or any(each.opened == "nesttableprops" for each in self.groups)
        depth = max(group.paragraph.get("itap", 2), 2) if is_nested else 1
        table = self.table(depth)
        if word.endswith("cell"):
            group.paragraph = group.paragraph | {"intbl": 1, "itap": depth}
            self.end_paragraph()
            self.close_tables(depth)
            table.cells.append(cell_of(table.blocks))
            table.blocks = []
        elif word.endswith("row"):
            edges = table.edges + [(100 * (500 + index), "") for index in range(len(table.cells))]
            for cell in table.cells:
                cell.marked |= table.is_header
            table.rows.append([(cell, *edge) for cell, edge in zip(table.cells, edges, strict=False)])
            table.cells = []
        elif word == "trowd":
            table.edges, table.is_header = [], False
        elif word == "trhdr":
            table.is_header = True
        elif word == "cellx":
            table.edges.append((number, table.merging))
            table.merging = ""
        else:
            table.merging = word


def _whole(runs: list[Run]) -> list[Run]:
    """A character beyond the first 65,536 comes as two halves, each in a run of its own."""
    joined: list[Run] = []
    for run in runs:
        if joined and "\udc00" <= run.text[:1] <= "\udfff":
            text = (joined.pop().text + run.text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            run = run.saying(text)
        joined.append(run)
    return joined
