"""OpenDocument text, sheets and slides. All three are one XML vocabulary, and a cell stores its text as shown."""

import re
from collections.abc import Iterator

from loomworks.language.dates import find_dates
from rooms.memory.uploads.readers import limits, marks, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, check_nesting, check_size
from rooms.memory.uploads.readers.equations import equation
from rooms.memory.uploads.readers.grids import Sheet, Span, cell_of, column_name, table_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.numbering import numeral
from rooms.memory.uploads.readers.office import slides
from rooms.memory.uploads.readers.office.drawings import chart_blocks
from rooms.memory.uploads.readers.office.word import EMBEDDED, TRACKED, comment_by, styled_blocks
from rooms.memory.uploads.readers.packages import MANIFEST, Element, Package, local

CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
UNREAD = {"tracked-changes", "table-of-content", "forms", "title", "desc", "ruby-text", "number", "page-thumbnail"}
SHAPES = {"frame", "custom-shape", "g", "rect", "ellipse"}
FURNITURE = {"header", "footer", "date-time", "page-number"}
HIDDEN = {"collapse", "filter"}


def read_opendocument(source: Source) -> Iterator[Block]:
    package = Package(source.data)
    if b"encryption-data" in package.read(MANIFEST):
        raise UnreadableFile("It is encrypted with a password. Save a copy without one.")
    content = package.xml("content.xml")
    body = content.find("{*}body/*")
    walker = _Walker(package, content, source)
    if body.find("{*}tracked-changes/*") is not None:
        source.warn(TRACKED)
    if local(body) == "spreadsheet":
        return walker.sheets(body)
    if local(body) == "text":
        walker.tally(body, "")
        return walker.contents(body, depth=0)
    return walker.pages(body)


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: text for name, text in element.items()}


class _Walker:
    def __init__(self, package: Package, content: Element, source: Source) -> None:
        self.package, self.source = package, source
        parts = (package.xml("styles.xml"), content)
        self.styles = {_attributes(each).get("name"): each for part in parts for each in part.iter("{*}style")}
        self.lists = {
            _attributes(each).get("name"): each
            for part in parts
            for each in part.iter("{*}list-style", "{*}outline-style")
        }
        self.controls = {_attributes(each).get("id"): each for form in content.iter("{*}form") for each in form}
        self.settings: dict[str | None, dict[str, str]] = {}
        self.counts: dict[str | None, list[int]] = {}  # By list style.

    def style(self, name: str | None) -> dict[str, str]:
        """Its properties with those that it inherits, and under "label" the name that a person knows it by."""
        if name not in self.settings:
            self.settings[name] = {}
            if name and (style := self.styles.get(name)) is not None:
                about = _attributes(style)
                own = {key: text for part in style for key, text in _attributes(part).items()}
                if local(style.getparent()) != "automatic-styles":
                    own["label"] = name.replace("_20_", " ").lower()
                self.settings[name] = self.style(about.get("parent-style-name")) | own
        return self.settings[name]

    def shade(self, name: str | None) -> str:
        style = self.style(name)
        return style.get("background-color", style.get("fill-color", "")).replace("transparent", "")

    def tally(self, element: Element, place: str) -> None:
        for number, paragraph in enumerate(element.iter("{*}p", "{*}h"), start=1):
            own = [
                paragraph.text,
                *(child.tail for child in paragraph),
                *(span.text for span in paragraph.iterfind("{*}span")),
            ]
            self.source.plain.append((place or f"paragraph {number}", " ".join(filter(None, own))))

    def runs(self, element: Element, inherited: dict[str, str], link: str = "") -> Iterator[Run]:
        about = _attributes(element)
        style = inherited | self.style(about.get("style-name"))
        if style.get("display") == "none" or about.get("is-hidden") == "true":
            self.source.left_out += element.itertext()
            return
        shift = (style.get("text-position") or "0").split()[0].rstrip("%")
        own = Run(
            bold=style.get("font-weight") in {"bold", "600", "700", "800", "900"},
            struck=style.get("text-line-through-style", "none") != "none",
            raised=shift == "super" or (shift[0].isdigit() and float(shift) > 0),
            lowered=shift == "sub" or shift[0] == "-",
            link=about.get("href", link),
        )
        font = re.sub(r"(?<=[a-z])\d$", "", style.get("font-name", ""))
        yield own.saying(marks.in_font(element.text or "", font))
        for child in element:
            tag = local(child)
            if tag in CHARACTERS:
                yield own.saying(CHARACTERS[tag] * min(int(_attributes(child).get("c", 1)), 8))
            elif tag in {"note", "annotation"}:
                yield self.aside(child)
            elif tag in {"control", "fieldmark"}:
                yield own.saying(self.answer(child))
            elif tag in SHAPES:
                yield from (Run(equation(part)) for part in self.objects(child) if local(part) == "math")
            elif tag in UNREAD - {"title"} or _attributes(child).get("showing-place-holder") == "true":
                self.source.left_out += child.itertext()
            else:
                yield from self.runs(child, style, own.link)
            yield own.saying(marks.in_font(child.tail or "", font))

    def aside(self, note: Element) -> Run:
        text = " ".join(self.source.written(self.runs(each, {})) for each in note.iter("{*}p"))
        return marks.aside(text, comment_by(note.findtext("{*}creator")) if local(note) == "annotation" else "")

    def answer(self, mark: Element) -> str:
        """What was entered in a form."""
        about = _attributes(mark)
        if (control := self.controls.get(about.get("control", ""))) is not None:
            state = _attributes(control)
            if local(control) not in {"checkbox", "radio"}:
                return state.get("current-value", "")
            is_ticked = state.get("current-state") == "checked" or state.get("current-selected") == "true"
            return f"{marks.TICKED if is_ticked else marks.UNTICKED} {state.get('label', '')}"
        stated = {_attributes(each).get("name"): _attributes(each).get("value") for each in mark}
        if about.get("type", "").endswith("FORMCHECKBOX"):
            return marks.TICKED if stated.get("Checkbox_Checked") == "true" else marks.UNTICKED
        return ""

    def objects(self, frame: Element) -> list[Element]:
        folders = [
            _attributes(each).get("href", "").removeprefix("./").rstrip("/") for each in frame.iterfind("{*}object")
        ]
        return [self.package.xml(f"{folder}/content.xml") for folder in folders]

    def contents(self, parent: Element, *, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        for child in parent:
            tag, about = local(child), _attributes(child)
            if tag in {"p", "h"}:
                yield from self.paragraph(child, None, depth=0)
                for shape in child.iter(*(f"{{*}}{name}" for name in SHAPES)):
                    if next(shape.iterancestors("{*}p", "{*}h", "{*}g")) is child:
                        yield from self.shape(shape, depth=depth + 1)
            elif tag == "list":
                if about.get("continue-numbering") != "true" and "continue-list" not in about:
                    self.counts.pop(about.get("style-name"), None)
                yield from self.items(child, about.get("style-name"), level=0)
            elif tag == "table":
                yield self.table(child, depth=depth)
            elif tag in UNREAD or about.get("display") == "none" or about.get("class") in FURNITURE:
                self.source.left_out += child.itertext()
            elif tag in SHAPES:
                yield from self.shape(child, depth=depth + 1)
            elif tag == "annotation":
                yield Block("paragraph", self.aside(child).text)
            elif tag != "notes":
                yield from self.contents(child, depth=depth + 1)

    def shape(self, shape: Element, *, depth: int) -> Iterator[Block]:
        yield from self.contents(shape, depth=depth)
        if shape.find("{*}object-ole") is not None:
            self.source.warn(EMBEDDED)
        for part in self.objects(shape):
            if (chart := part.find("{*}body/{*}chart")) is not None:
                rows = [
                    [cell.findtext("{*}p", "").replace("NaN", "") for cell in row] for row in chart.iter("{*}table-row")
                ]
                yield from chart_blocks(", ".join(each.text or "" for each in chart.iterfind(".//{*}title/{*}p")), rows)
            elif local(part) != "math":
                self.source.warn(EMBEDDED)

    def paragraph(self, element: Element, number: str | None, *, depth: int) -> Iterator[Block]:
        about = _attributes(element)
        style = self.style(about.get("style-name")).get("label", "")
        outline = int(about.get("outline-level", 1)) - 1 if local(element) == "h" else None
        runs = list(self.runs(element, {}))
        if outline is not None and number is None and about.get("is-list-header") != "true":
            number = self.number("Outline", outline)
        if re.search("code|preformatted", style):
            return iter([Block("code", self.source.written(runs))])
        return styled_blocks(runs, self.source, style=style, outline=outline, number=number, depth=depth)

    def number(self, name: str | None, level: int, start: str | None = None) -> str:
        levels = [_attributes(each) for each in self.lists.get(name, [])]
        if level >= len(levels):
            return ""
        counts = self.counts.setdefault(name, [])
        counts += [
            int(each.get("start-value", 1)) - (at == level)
            for at, each in enumerate(levels[: level + 1])
            if at >= len(counts)
        ]
        counts[level:] = [int(start) if start else counts[level] + 1]
        own = levels[level]
        if not own.get("num-format"):
            return ""
        parts = [numeral(count, each.get("num-format", "1")) for count, each in zip(counts, levels, strict=False)]
        return (
            own.get("num-prefix", "")
            + ".".join(parts[-int(own.get("display-levels", 1)) :])
            + own.get("num-suffix", "")
        ).strip()

    def items(self, element: Element, name: str | None, *, level: int) -> Iterator[Block]:
        check_nesting(level)
        for item in element:
            for index, child in enumerate(item):
                if local(child) == "list":
                    yield from self.items(child, name, level=level + 1)
                elif local(child) in {"p", "h"}:
                    is_counted = index == 0 and local(item) == "list-item"
                    number = self.number(name, level, _attributes(item).get("start-value")) if is_counted else ""
                    yield from self.paragraph(child, None if local(item) == "list-header" else number, depth=level)

    def table(self, table: Element, *, depth: int) -> Block:
        has_header = _attributes(table).get("use-first-row-styles") == "true"
        rows: list[list[Span]] = []
        for row in _own(table, "table-row"):
            is_header = local(row.getparent()) == "table-header-rows" or (has_header and not rows)
            rows.append([])
            for cell in row.iterfind("{*}table-cell"):
                about = _attributes(cell)
                spans = (int(about.get(f"number-{way}-spanned", 1)) for way in ("columns", "rows"))
                shade = self.shade(about.get("style-name") or _attributes(row).get("default-cell-style-name"))
                made = Span(cell_of(self.contents(cell, depth=depth + 1), header=is_header, shade=shade), *spans)
                rows[-1] += [made] * min(int(about.get("number-columns-repeated", 1)), limits.COLUMNS)
        return table_of(rows)

    def pages(self, body: Element) -> Iterator[Block]:
        pages = body.findall("{*}page")
        slides.check_slides(len(pages))
        for number, page in enumerate(pages, start=1):
            self.source.report_progress(number - 1, len(pages))
            if self.style(_attributes(page).get("style-name")).get("visibility") == "hidden":
                self.source.warn(f"The hidden slide {number} was left out.")
                continue
            self.tally(page, f"slide {number}")
            kinds = {_attributes(shape).get("class"): shape for shape in page}
            blocks = []
            if "title" in kinds:
                title = " ".join(self.source.written(self.runs(each, {})) for each in kinds["title"].iter("{*}p"))
                blocks.append(
                    Block("heading", title, level=slides.DECK_RANK if "subtitle" in kinds else slides.SLIDE_RANK)
                )
                page.remove(kinds["title"])
            for shape in page:
                blocks += [*self.contents([shape], depth=0), Block("end", level=slides.NOTES_RANK)]
            notes = [block for each in page.iterfind("{*}notes") for block in self.contents(each, depth=0)]
            yield from slides.on_slide(blocks + slides.speakers_notes(notes), number)

    def sheets(self, body: Element) -> Iterator[Block]:
        tables, total = body.findall("{*}table"), 0
        for done, table in enumerate(tables):
            self.source.report_progress(done, len(tables))
            about = _attributes(table)
            if self.style(about.get("style-name")).get("display") == "false":
                self.source.warn(f"The hidden sheet “{about.get('name')}” was left out.")
                continue
            sheet = Sheet(about.get("name", ""), self.source, total)
            self.fill(sheet, table)
            total += len(sheet.cells)
            yield sheet.table()
            for shape in table.iter("{*}frame", "{*}custom-shape"):
                yield from self.shape(shape, depth=0)

    def fill(self, sheet: Sheet, table: Element) -> None:
        defaults: list[str | None] = []
        for about in map(_attributes, _own(table, "table-column")):
            count = min(int(about.get("number-columns-repeated", 1)), max(limits.COLUMNS - len(defaults), 0))
            if about.get("visibility") in HIDDEN:
                sheet.hidden_columns.update(range(len(defaults), len(defaults) + count))
            defaults += [about.get("default-cell-style-name")] * count
        top = 0
        for row in _own(table, "table-row"):
            about = _attributes(row)
            repeats, left = int(about.get("number-rows-repeated", 1)), 0
            for cell in row:
                own = _attributes(cell)
                width = int(own.get("number-columns-repeated", 1))
                if "formula" in own and "value-type" not in own and not len(cell):
                    sheet.uncalculated.append(f"{column_name(left)}{top + 1}")
                elif local(cell) == "table-cell" and (len(cell) or "value" in own):
                    check_size(rows=repeats, columns=left + width)
                    style = (
                        own.get("style-name")
                        or about.get("default-cell-style-name")
                        or "".join(filter(None, defaults[left : left + 1]))
                    )
                    runs = self.cell(cell, own, style)
                    for number in range(top, top + repeats):
                        sheet.hidden_rows |= {number} if about.get("visibility") in HIDDEN else set()
                        for column in range(left, left + width):
                            sheet.put(
                                number,
                                column,
                                self.source.written(runs),
                                bold=marks.is_bold(runs),
                                shade=self.shade(style),
                            )
                    across, down = (int(own.get(f"number-{way}-spanned", 1)) for way in ("columns", "rows"))
                    sheet.merged += [(top, left, top + down - 1, left + across - 1)] if across * down > 1 else []
                left += width
            top += repeats

    def cell(self, cell: Element, about: dict[str, str], style: str) -> list[Run]:
        runs = [run for each in cell.iterfind("{*}p") for run in (*self.runs(each, self.style(style)), Run(" "))]
        text = wording.tidy("".join(run.text for run in runs))
        if "date-value" in about and (figures := re.match(r"\d+([-/.])\d+\1\d+", text)) and find_dates(text):
            runs = [runs[0].saying(about["date-value"][:10] + text[figures.end() :])]  # As for Excel.
        comments = [
            marks.aside(" ".join(" ".join(each.itertext()) for each in note.iter("{*}p")), "comment")
            for note in cell.iterfind("{*}annotation")
        ]
        return (runs or [Run(about.get("value", ""))]) + comments


def _own(table: Element, tag: str) -> Iterator[Element]:
    """Rows or columns, through their groups but not into a nested table."""
    for child in table:
        if local(child) == tag:
            yield child
        elif local(child).startswith("table-") and local(child) != "table-row":
            yield from _own(child, tag)
