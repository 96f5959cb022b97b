"""One HTML file with no script and nothing to fetch, for the screen and for the printer."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from rooms.rendering.materializers import drawing, layout
from rooms.rendering.materializers.document import Block, Document, Links, Materialized, Row
from rooms.rendering.materializers.text import GAP_LABEL, credit, note_ranges, one_line, printable, spans

# Written into the file, so that it also holds when the file is opened from a disk or a mail.
CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
SHORT_CELL = 18  # characters
STYLESHEET = Path(__file__).with_name("webpage.css")


def materialize(document: Document) -> Materialized:
    return Materialized("\n".join(_page(document)).encode())


def _page(document: Document) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{CONTENT_POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{_plain(document.title)}</title>\n<style>\n{STYLESHEET.read_text('utf-8')}</style>\n</head>\n<body>"
    yield from _title_block(document)
    if drawn := drawing.svg_of(document.milestones):
        yield f'<figure class="timeline">{drawn}</figure>'
    yield from _contents(document)
    yield "<main>"
    for at, part in layout.arrange(document.blocks):
        if isinstance(part, layout.ItemList):
            yield _list(part)
        elif part.kind == "heading":
            yield f'<h{part.level + 1} id="section-{at}" dir="auto">{_plain(part.text)}</h{part.level + 1}>'
        else:
            yield _BLOCKS[part.kind](part)
    yield "</main>\n<footer>"
    yield from _sources(document)
    yield f'<h2>{layout.LINEAGE_TITLE}</h2>\n<dl class="lineage">'
    yield from (f"<dt>{name}</dt><dd>{_plain(value)}</dd>" for name, value in document.lineage.facts())
    yield "</dl>\n</footer>\n</body>\n</html>\n"


def _title_block(document: Document) -> Iterator[str]:
    yield "<header>"
    if document.logo or document.team:
        logo = f'<img alt="" src="data:image/png;base64,{b64encode(document.logo).decode()}">' if document.logo else ""
        yield f'<p class="team"><span>{_plain(document.team)}</span>{logo}</p>'
    yield f'<h1 dir="auto">{_plain(document.title)}</h1>'
    about = " ".join(f"<span>{_plain(part)}</span>" for part in (document.subtitle, document.date) if part)
    yield f'<p class="subtitle">{about}</p>'
    if document.caution:
        yield f"<p><strong>{document.caution}</strong></p>"
    yield "</header>"


def _contents(document: Document) -> Iterator[str]:
    if headings := document.contents():
        yield '<nav aria-labelledby="contents">\n<h2 id="contents">Contents</h2>\n<ol>'
        for at, heading in headings:
            link = f'<a href="#section-{at}">{_plain(heading.text)}</a>'
            yield f'<li class="level-{heading.level}" dir="auto">{link}</li>'
        yield "</ol>\n</nav>"


def _sources(document: Document) -> Iterator[str]:
    if document.cited:
        yield f"<h2>{layout.SOURCES_TITLE}</h2>\n<p>{layout.SOURCES_INTRODUCTION}</p>"
    for group in layout.source_groups(document.cited):
        yield f'<p class="source">{_plain(group.credit)}</p>\n<ul class="places">'
        for line in group.lines:
            anchors = "".join(f'<i id="note-{number}"></i>' for number in line.numbers)
            yield f"<li>{anchors}<b><bdi>{_plain(line.source)}</bdi></b> {_plain(line.label)}</li>"
        yield "</ul>"


def _plain(text: str) -> str:
    return escape(one_line(text), quote=False)


def _prose(text: str, links: Links = ()) -> str:
    return "".join(
        f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">{escape(part)}</a>'
        if address
        else escape(part, quote=False).replace("\n", "<br>\n")
        for part, address in spans(text, links)
    )


def _direction(part: Block | layout.ItemList) -> str:
    return ' dir="rtl"' if layout.is_right_to_left(part) else ""


def _mark(block: Block | Row) -> str:
    links = [f'<a href="#note-{first}">{label}</a>' for first, label in note_ranges(block.notes)]
    label = _plain(credit(block)) if block.author else ", ".join(links)
    return f'&nbsp;<sup class="cite" dir="ltr">{label}</sup>' if label else ""


def _list(items: layout.ItemList) -> str:
    tag = "ol" if items.ordered else "ul"
    rows = (
        f'<li dir="auto">{f"<b>{_plain(label)}</b>" if label else ""}{_prose(rest, item.block.links)}'
        f"{_mark(item.block)}{''.join(map(_list, item.children))}</li>\n"
        for label, rest, item in items.labelled()
    )
    return f"<{tag}{_direction(items)}>\n{''.join(rows)}</{tag}>"


def _table(table: Block) -> str:
    head = "".join(f'<th scope="col">{_plain(name)}</th>' for name in table.columns)
    # A column of references or dates would otherwise be squeezed until it breaks at every hyphen.
    widths = [max(map(len, cells)) for cells in zip(*(row.cells for row in table.rows), strict=True)]
    openings = [
        _cell_opening(name, is_short=width <= SHORT_CELL, is_widest=width == max(widths))
        for name, width in zip(table.columns, widths, strict=True)
    ]
    rows = []
    for row in table.rows:
        cells = [_prose(cell, row.links) for cell in row.cells]
        cells[-1] += _mark(row)
        rows.append("<tr>" + "".join(f"{td}{cell}</td>" for td, cell in zip(openings, cells, strict=True)) + "</tr>\n")
    is_crowded = len(widths) > 2 and max(widths) > 2 * SHORT_CELL
    stacks = ' class="stacks"' if is_crowded or layout.has_paragraphs(table) else ""
    body = f"<thead><tr>{head}</tr></thead>\n<tbody>\n{''.join(rows)}</tbody>"
    return f'<div class="table"{_direction(table)}><table{stacks}>\n{body}</table></div>'


def _cell_opening(column: str, *, is_short: bool, is_widest: bool) -> str:
    """When a phone stacks the cells, each is led by its column's name, except the row's main text."""
    name = f' data-name="{escape(one_line(column))}"' if is_short or not is_widest else ""
    return f'<td dir="auto" class="short"{name}>' if is_short else f'<td dir="auto"{name}>'


_BLOCKS = {
    "paragraph": lambda block: f'<p dir="auto">{_prose(block.text, block.links)}{_mark(block)}</p>',
    "quote": lambda block: f'<blockquote dir="auto">{_prose(block.text, block.links)}{_mark(block)}</blockquote>',
    "gap": lambda block: f'<p class="gap"><strong>{GAP_LABEL}.</strong> {_prose(block.text)}</p>',
    "code": lambda block: f"<pre><code>{escape(printable(block.text), quote=False)}</code>{_mark(block)}</pre>",
    "table": _table,
}
