"""A specialist prepares one edition of a confirmed document. None of them rewords it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rooms.rendering.materializers.document import Block, Document, Row
from rooms.rendering.models import Specialist


class Craft(NamedTuple):
    agent_name: str
    description: str
    file_suffix: str
    prepare: Callable[[Document], Document]
    public: bool = False  # It is given the document without its internal notes.


def _with_evidence(document: Document) -> Document:
    if not document.cited:
        return document
    rows = tuple(Row((f"#{note.number}", note.text)) for note in document.cited)
    appendix = (Block("heading", "Appendix: the notes in full"), Block("table", columns=("Note", "Text"), rows=rows))
    return replace(document, blocks=document.blocks + appendix)


SPECIALISTS: dict[str, Craft] = {
    Specialist.TYPESETTER: Craft(
        "Typesetter", "Each passage cites its notes, and the sources are listed at the end.", "", lambda same: same
    ),
    Specialist.READERS_COPY: Craft(
        "Reader’s copy typesetter",
        "Without citations, sources or internal notes.",
        " (reader's copy)",
        Document.without_citations,
        public=True,
    ),
    Specialist.EVIDENCE_COPY: Craft(
        "Evidence typesetter",
        "With citations, and an appendix that quotes every cited note in full.",
        " (evidence copy)",
        _with_evidence,
    ),
}
