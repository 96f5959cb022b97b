"""The one way in: `read_file`."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Block, Passage, Source, UnreadableFile
from rooms.memory.uploads.readers.delimited import read_delimited
from rooms.memory.uploads.readers.mail import SUBJECT_RANK, attachments, read_mail
from rooms.memory.uploads.readers.markdown import read_markdown
from rooms.memory.uploads.readers.passages import check_passages, passages_from
from rooms.memory.uploads.readers.pdf.document import read_pdf
from rooms.memory.uploads.readers.plain import read_text
from rooms.memory.uploads.readers.records import read_records
from rooms.memory.uploads.readers.restructured import read_restructured
from rooms.memory.uploads.readers.sniffing import format_of
from rooms.memory.uploads.readers.transcript import read_transcript
from rooms.memory.uploads.readers.webpage import read_html
from rooms.memory.uploads.readers.word import read_word
from rooms.memory.uploads.readers.workbook import read_workbook

PARAGRAPH_START = re.compile(rb"\n\r?\n\w")

logger = logging.getLogger(__name__)


READERS: dict[str, Callable[[Source], Iterable[Block]]] = {
    "text": read_text,
    "markdown": read_markdown,
    "rst": read_restructured,
    "html": read_html,
    "pdf": read_pdf,
    "word": read_word,
    "csv": read_delimited,
    "excel": read_workbook,
    "jsonl": read_records,
    "email": read_mail,
    "transcript": read_transcript,
}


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
    passages = passages_from(_blocks(source, file_format, depth=0))
    if not passages:
        raise UnreadableFile(" ".join(["It has no text to make notes from.", *source.warnings]))
    return Reading(file_format, passages, source.warnings)


def _blocks(source: Source, file_format: str, *, depth: int) -> Iterator[Block]:
    try:
        yield from READERS[file_format](source)
        if file_format == "email":
            yield from _attached(source, depth=depth + 1)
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


def _attached(message: Source, *, depth: int) -> Iterator[Block]:
    for name, data in attachments(message):
        attachment = Source(name, data)
        try:
            if depth > limits.ATTACHMENT_NESTING:
                raise UnreadableFile(f"It is attached more than {limits.ATTACHMENT_NESTING} messages deep.")
            blocks = list(_blocks(attachment, format_of(attachment), depth=depth))
        except UnreadableFile as error:
            message.warn(f"The attachment “{name}” was left out. {error}")
            continue
        for warning in attachment.warnings:
            message.warn(f"In “{name}”: {warning}")
        yield Block("heading", name, level=SUBJECT_RANK + 1)
        for block in blocks:
            yield replace(block, level=block.level + 2) if block.kind == "heading" else block
