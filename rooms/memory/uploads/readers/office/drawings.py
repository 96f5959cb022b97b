"""What Word, Excel and PowerPoint draw in the same way: text in shapes, charts and diagrams."""

from collections.abc import Iterator

from rooms.memory.uploads.readers import marks
from rooms.memory.uploads.readers.blocks import TABLE_RANK, Block, Cell, Row, Source, check_size
from rooms.memory.uploads.readers.equations import equation
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.office.number_formats import shown
from rooms.memory.uploads.readers.packages import RELATION, Element, Link, Package, local

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def drawn_runs(paragraph: Element, links: dict[str, Link]) -> list[Run]:
    runs = []
    for child in paragraph:
        if local(child) in {"m", "AlternateContent"}:
            runs += [Run(equation(found)) for found in child.iter("{*}oMath")]
        elif local(child) == "br":
            runs.append(Run("\n"))
        elif text := child.findtext(f"{A}t"):
            style = child.find(f"{A}rPr")
            marked = {} if style is None else style.attrib
            shift = float(marked.get("baseline", "0").rstrip("%"))
            click, font = child.find(f"{A}rPr/{A}hlinkClick"), child.find(f"{A}rPr/{A}sym")
            link = None if click is None else links.get(click.get(f"{RELATION}id"))
            if font is not None:
                text = "".join(marks.in_font(c, font.get("typeface", "")) if c >= "\uf020" else c for c in text)
            struck = marked.get("strike", "noStrike") != "noStrike"
            runs.append(
                Run(text, marked.get("b") in {"1", "true"}, struck, shift > 0, shift < 0, link.target if link else "")
            )
    return runs


def drawn_parts(element: Element, links: dict[str, Link], package: Package, source: Source) -> Iterator[Block]:
    """The charts and diagrams that an element refers to."""
    for found in element.iter("{*}chart", "{*}relIds"):
        if link := links.get(found.get(f"{RELATION}id") or found.get(f"{RELATION}dm")):
            part = package.xml(link.target)
            if local(found) == "chart":
                yield from _chart(part, source)
            else:
                yield from (Block("item", source.written(drawn_runs(each, {}))) for each in part.iter(f"{A}p"))


def chart_blocks(title: str, rows: list[list[str]]) -> Iterator[Block]:
    """The first row names the series."""
    yield Block("heading", f"Chart: {title}" if title.strip() else "Chart", level=TABLE_RANK - 1)
    yield Block("table", rows=[Row("", [Cell(text, marked=row is rows[0]) for text in row]) for row in rows])
    yield Block("end", level=TABLE_RANK - 1)


def _chart(chart: Element, source: Source) -> Iterator[Block]:
    titles = ["".join(title.itertext(f"{A}t", "{*}v")) for title in chart.iter("{*}title")]
    by_categories: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter("{*}ser"):
        name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v")) or "Value"
        if values := _points(series, "val") or _points(series, "yVal"):
            categories = _points(series, "cat") or _points(series, "xVal")
            by_categories.setdefault(tuple(categories.items()), []).append((name, values))
    if not by_categories:
        source.warn("A chart keeps no figures of its own, so it was left out.")
    for labels, columns in by_categories.items():
        points = sorted({point for _, values in columns for point in values})
        check_size(rows=len(points), columns=len(columns))
        names = dict(labels)
        rows = [[names.get(point, ""), *(values.get(point, "") for _, values in columns)] for point in points]
        yield from chart_blocks(", ".join(filter(None, titles)), [["", *(name for name, _ in columns)], *rows])


def _points(series: Element, tag: str) -> dict[int, str]:
    code = series.findtext(f"{{*}}{tag}//{{*}}formatCode")
    points: dict[int, str] = {}
    for point in series.iterfind(f"{{*}}{tag}//{{*}}pt"):
        text, index = point.findtext("{*}v") or "", int(point.get("idx", 0))
        if code and text.lstrip("-")[:1].isdigit():
            text = shown(float(text), code)
        points[index] = f"{text} {points.get(index, '')}".strip()
    return points
