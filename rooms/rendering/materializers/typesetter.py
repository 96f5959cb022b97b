"""The program that runs Typst: `typesetter.py pdf|missing|bind`, from standard input to standard output."""

import io
import json
import sys
import unicodedata
from pathlib import Path

import pypdfium2
import typst

TEMPLATE = Path(__file__).with_name("template.typ")
PROBE = b"""
#set page(width: auto, height: auto, margin: 10pt)
#for character in json(bytes(sys.inputs.characters)) { page(character) }
"""


def pdf(document: str) -> bytes:
    return typst.compile(TEMPLATE.read_bytes(), sys_inputs={"document": document}, format="pdf")


def missing(text: str) -> bytes:
    """Typst drops a character that has no font without a word, so set each on a page and see which come back."""
    characters = [each for each in text if not each.isascii() and _leaves_ink(each)]
    if not characters:
        return b""
    probe = typst.compile(PROBE, sys_inputs={"characters": json.dumps(characters)}, format="pdf")
    drawn = [page.get_textpage().get_text_range().strip("\0 \r\n") for page in pypdfium2.PdfDocument(probe)]
    return "".join(each for each, found in zip(characters, drawn, strict=True) if not found).encode()


def bind(volumes_in_hex: str) -> bytes:
    first, *others = (pypdfium2.PdfDocument(bytes.fromhex(each)) for each in volumes_in_hex.split())
    for volume in others:
        first.import_pages(volume)
    first.save(bound := io.BytesIO())
    return bound.getvalue()


def _leaves_ink(character: str) -> bool:
    invisible = unicodedata.category(character) in ("Cf", "Zs", "Zl", "Zp")
    return not invisible and "VARIATION SELECTOR" not in unicodedata.name(character, "")


if __name__ == "__main__":
    command = {"pdf": pdf, "missing": missing, "bind": bind}[sys.argv[1]]
    sys.stdout.buffer.write(command(sys.stdin.buffer.read().decode()))
