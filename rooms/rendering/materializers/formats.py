"""The supported formats."""

from collections.abc import Callable
from typing import NamedTuple

from rooms.rendering.materializers import markdown, pdf, webpage, word
from rooms.rendering.materializers.document import Document, Materialized


class Format(NamedTuple):
    label: str
    media_type: str
    materialize: Callable[[Document], Materialized]


FORMATS = {
    "pdf": Format("PDF", "application/pdf", pdf.materialize),
    "docx": Format("Word", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", word.materialize),
    "html": Format("HTML", "text/html; charset=utf-8", webpage.materialize),
    "md": Format("Markdown", "text/markdown; charset=utf-8", markdown.materialize),
}
