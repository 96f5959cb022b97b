"""Excel 97–2003 workbooks (.xls)."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from rooms.memory.uploads.readers import marks
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile
from rooms.memory.uploads.readers.grids import Sheet
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.office.number_formats import shown


def read_old_workbook(source: Source) -> Iterator[Block]:
    try:
        book = xlrd.open_workbook(
            file_contents=source.data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFile("It is encrypted with a password. Save a copy without one.") from None
        raise
    total = 0
    for done in range(book.nsheets):
        source.report_progress(done, book.nsheets)
        stored = book.sheet_by_index(done)
        if stored.visibility:
            source.warn(f"The hidden sheet “{stored.name}” was left out.")
            continue
        sheet = Sheet(stored.name, source, total)
        for row in range(stored.nrows):
            for column, cell in enumerate(stored.row(row)):
                if cell.ctype not in {xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK}:
                    runs = _runs(book, cell, stored.rich_text_runlist_map.get((row, column), []))
                    fill = book.xf_list[cell.xf_index].background
                    shade = str(fill.pattern_colour_index) if fill.fill_pattern else ""
                    sheet.put(row, column, source.written(runs), bold=marks.is_bold(runs), shade=shade)
        for (row, column), link in stored.hyperlink_map.items():
            sheet.link(row, column, link.url_or_path if link.type == "url" else "")
        for (row, column), note in stored.cell_note_map.items():
            sheet.put(row, column, marks.aside(note.text, "comment").text)
        sheet.merged = [(top, left, bottom - 1, right - 1) for top, bottom, left, right in stored.merged_cells]
        sheet.hidden_rows = {row for row, about in stored.rowinfo_map.items() if about.hidden}
        sheet.hidden_columns = {column for column, about in stored.colinfo_map.items() if about.hidden}
        total += len(sheet.cells)
        yield sheet.table()
        book.unload_sheet(done)


def _runs(book: Any, cell: Any, changes: list[tuple[int, int]]) -> list[Run]:
    style = book.xf_list[cell.xf_index]
    if cell.ctype in {xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE}:
        code = book.format_map[style.format_key].format_str or ("yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "")
        text = shown(cell.value, code, from_1904=bool(book.datemode))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "TRUE" if cell.value else "FALSE"
    else:
        text = xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value
    starts = [(0, style.font_index), *changes]
    runs = []
    for (start, index), (end, _) in zip(starts, [*changes, (len(text), 0)], strict=True):
        font = book.font_list[index]
        words = marks.in_font(text[start:end], font.name)
        runs.append(Run(words, font.weight >= 600, bool(font.struck_out), font.escapement == 1, font.escapement == 2))
    return runs
