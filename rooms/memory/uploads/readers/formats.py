"""The way in: `read_file`."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Grid, Passage, Source, UnreadableFile
from rooms.memory.uploads.readers.delimited import read_delimited
from rooms.memory.uploads.readers.mail import ATTACHMENT_RANK, read_mail, read_mailbox
from rooms.memory.uploads.readers.markdown import read_markdown
from rooms.memory.uploads.readers.notes.outline import outlined
from rooms.memory.uploads.readers.notes.passages import check_passages, passages_from
from rooms.memory.uploads.readers.notes.tables import without_tables
from rooms.memory.uploads.readers.notes.tally import warn_of_lost_words
from rooms.memory.uploads.readers.office.old_workbook import read_old_workbook
from rooms.memory.uploads.readers.office.opendocument import read_opendocument
from rooms.memory.uploads.readers.office.rich_text import read_rich_text
from rooms.memory.uploads.readers.office.slides import read_slides
from rooms.memory.uploads.readers.office.word import read_word
from rooms.memory.uploads.readers.office.workbook import read_workbook
from rooms.memory.uploads.readers.packages import Package
from rooms.memory.uploads.readers.pdf.document import read_pdf
from rooms.memory.uploads.readers.plain import read_text
from rooms.memory.uploads.readers.records import read_records
from rooms.memory.uploads.readers.restructured import read_restructured
from rooms.memory.uploads.readers.slack import read_slack
from rooms.memory.uploads.readers.sniffing import ZIP, format_of, package_format
from rooms.memory.uploads.readers.transcript import read_transcript, with_turns
from rooms.memory.uploads.readers.webpage import read_html

READER_VERSION = 2  # Raise it when stored files would be read differently.
NO_TEXT = "It has no text to make notes from."
PARAGRAPH_START = re.compile(rb"\n\r?\n\w")

logger = logging.getLogger(__name__)


READERS: dict[str, Callable[[Source], Iterable[Block]]] = {
    "text": read_text,
    "markdown": read_markdown,
    "rst": read_restructured,
    "html": read_html,
    "pdf": read_pdf,
    "word": read_word,
    "rtf": read_rich_text,
    "odt": read_opendocument,
    "powerpoint": read_slides,
    "odp": read_opendocument,
    "csv": read_delimited,
    "excel": read_workbook,
    "xls": read_old_workbook,
    "ods": read_opendocument,
    "jsonl": read_records,
    "email": read_mail,
    "mbox": read_mailbox,
    "slack": read_slack,
    "transcript": read_transcript,
}
# Meeting programs save their transcripts in these too.
MAY_BE_TRANSCRIPTS = {"text", "word", "rtf", "odt"}


@dataclass(frozen=True)
class Reading:
    format: str
    passages: list[Passage]
    warnings: list[str]


def read_file(
    *, name: str, data: bytes, report_progress: Callable[[int, int], None] = lambda done, total: None
) -> Reading:
    """Raises UnreadableFile with the cause. Whatever is left out or had to be inferred is named in the warnings."""
    source = Source(name, data, report_progress)
    file_format = format_of(source)
    if file_format in {"text", "markdown", "rst"}:  # Parsing so many paragraphs only to refuse them would be slow.
        check_passages(len(PARAGRAPH_START.findall(data)) // 2)
    blocks = _blocks(source, file_format, depth=0)
    passages = passages_from(outlined(without_tables(blocks, source)), source)
    if not passages:
        raise UnreadableFile(" ".join([NO_TEXT, *source.warnings]))
    warn_of_lost_words(source, passages)
    return Reading(file_format, passages, source.warnings)


def original_of(*, name: str, data: bytes) -> list[str | Grid]:
    """The file's paragraphs and tables in order, before any label, lead-in or header is made of them."""
    source = Source(name, data)
    parts: list[str | Grid] = []
    for block in _blocks(source, format_of(source), depth=0):
        if block.kind == "table" and block.rows:
            first = re.fullmatch(r"row (\d+)", block.rows[0].locator)
            rows = [[cell.text for cell in row.cells] for row in block.rows]
            parts.append(Grid(block.text, rows, int(first[1]) if first else 1))
        elif block.cells:
            parts.append(Grid("", [list(pair) for pair in block.cells]))
        elif block.text.strip():
            opening = f"{block.speaker}:" if block.speaker else block.number or ("•" if block.kind == "item" else "")
            parts.append(wording.clean(f"{opening} {block.text}" if opening else block.text))
    return parts


def is_bundle(data: bytes) -> bool:
    """Whether it is a zip of separate files, and not one document or export."""
    try:
        return data.startswith(ZIP) and package_format(Package(data)) is None
    except UnreadableFile:
        return False


def _blocks(source: Source, file_format: str, *, depth: int) -> Iterator[Block]:
    try:
        blocks = READERS[file_format](source)
        for block in with_turns(list(blocks), source) if file_format in MAY_BE_TRANSCRIPTS else blocks:
            if block.kind == "attachment":
                yield from _attached(block, source, depth=depth + 1)
            else:
                yield block
    except (UnreadableFile, MemoryError):
        raise
    except RecursionError:
        raise UnreadableFile("It is nested too deeply.") from None
    except Exception as error:
        if source.interrupted:
            raise
        # The parsing libraries raise all manner of errors for a broken file. Their messages may quote it.
        logger.warning("The %s reader raised %s", file_format, type(error).__name__)
        raise UnreadableFile("It is damaged. Save or download it again.") from error


def _attached(file: Block, message: Source, *, depth: int) -> Iterator[Block]:
    attachment = Source(file.text, file.data, links=message.links)
    try:
        if depth > limits.ATTACHMENT_NESTING:
            raise UnreadableFile(f"It is attached more than {limits.ATTACHMENT_NESTING} messages deep.")
        blocks = list(_blocks(attachment, format_of(attachment), depth=depth))
    except UnreadableFile as error:
        message.warn(f"The attachment “{file.text}” was left out. {error}")
        return
    for warning in attachment.warnings:
        message.warn(f"In “{file.text}”: {warning}")
    message.plain += [(f"“{file.text}”, {place}".rstrip(", "), words) for place, words in attachment.plain]
    message.left_out += attachment.left_out
    yield Block("heading", file.text, level=ATTACHMENT_RANK)
    for block in blocks:
        yield replace(block, level=block.level + 2) if block.kind in {"heading", "end"} and block.level < 0 else block
    yield Block("end", level=ATTACHMENT_RANK)
