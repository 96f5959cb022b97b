"""Drop running headers, running footers, page numbers and tables of contents."""

import re
from collections import Counter
from collections.abc import Iterator

from rooms.memory.uploads.readers.pdf.lines import Line, Segment

PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page\s+)?(\d{1,4}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d+)?[-–—\s]*", re.IGNORECASE)
COUNTS_PAGES = re.compile(
    r"(?i)\b(?:page|p\.|seite|p[aá]gina) ?#|# ?(?:of|von|sur|de|/) ?\d|(?:^|[|·•–—-] )#(?:$| [|·•–—-])"
)
LEADER = re.compile(r"\s?(?:[.·…]\s?){6,}(?=[^.\s].{0,20}$)")
MARGIN = 0.14  # Of the page's height.


def without_furniture(pages: list[list[Line]], heights: list[float], body_size: float) -> list[Line]:
    edges = [line for page, height in zip(pages, heights, strict=True) for line in _edge_lines(page, height)]
    seen = Counter(key for line in edges for key in set(_keys(line, body_size)))
    needed = 2 if len(pages) <= 4 else 3
    dropped = {
        id(line)
        for line in edges
        if any(seen[key] >= needed for key in _keys(line, body_size)) or _is_page_number(line, body_size)
    }
    if len(pages) == 1:  # Nothing repeats, but small type at the very edge is what a browser adds when it prints.
        outermost = [line for line in edges if min(line.baseline, heights[0] - line.baseline) < 0.035 * heights[0]]
        dropped |= {id(line) for line in outermost if line.face.size < body_size}
    return [line for page in pages for line in page if id(line) not in dropped]


def without_contents(lines: list[Line]) -> list[Line]:
    """Dots lead to a page number if their title turns up again as a line's start, and otherwise to a price."""
    led = {
        id(line): halves
        for line in lines
        if ("..." in line.text or ". . ." in line.text or "……" in line.text)
        and len(halves := LEADER.split(line.text)) == 2
    }
    starts = {_title(line.text) for line in lines if id(line) not in led} if led else set()
    kept = []
    for line in lines:
        if parts := led.get(id(line)):
            if PAGE_NUMBER.fullmatch(parts[1]) and _title(parts[0]) in starts:
                continue
            line.text, line.stands_alone = f"{parts[0].rstrip(':')}: {parts[1]}", True
            line.segments = (Segment(line.text, line.left, line.right),)
        kept.append(line)
    return kept


def _title(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()[:25]


def _is_page_number(line: Line, body_size: float) -> bool:
    number = PAGE_NUMBER.fullmatch(line.text)
    return bool(number and line.face.size <= body_size * 1.15 and (number[1].isalpha() or int(number[1]) <= line.page))


def _edge_lines(page: list[Line], height: float) -> Iterator[Line]:
    """Up to three lines in the top or bottom margin as far as the widest gap."""
    for from_top in (True, False):
        lines = sorted(page, key=lambda line: line.baseline, reverse=from_top)
        clear, widest = 0, 0.0
        for index, line in enumerate(lines[:3]):
            if (height - line.baseline if from_top else line.baseline) > MARGIN * height:
                break
            gap = abs(line.baseline - lines[index + 1].baseline) if index + 1 < len(lines) else height
            if gap > max(widest, (2.5 if index else 1.7) * line.face.size):
                clear, widest = index + 1, gap
        yield from lines[:clear]


def _keys(line: Line, body_size: float) -> Iterator[tuple[int, str]]:
    """What would be the same on another page: the text, or the text with a number that counts the pages."""
    height, text = round(line.baseline / 4), line.text
    if line.face.size > body_size * 1.15 or (line.face.bold and len(line.segments) > 2):
        return  # A heading that opens a page, or a table's header.
    yield height, text
    for outer in (line.segments[0].text, line.segments[-1].text):
        if outer.isdecimal() and len(outer) < 6:  # Beside a chapter's name, which changes.
            yield height, f"<{int(outer) - line.page}>"
    for number in re.finditer(r"\d{1,5}", text):
        before, after = text[: number.start()], text[number.end() :]
        if COUNTS_PAGES.search(f"{before}#{after}"):  # "Invoice 102" counts up with the pages too.
            yield height, f"{before}<{int(number[0]) - line.page}>{after}"
