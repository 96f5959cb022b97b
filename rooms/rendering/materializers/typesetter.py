"""The program that runs Typst: `typesetter.py pdf|png|missing|bind`, from standard input to standard output."""

import io
import json
import re
import sys
import unicodedata
from pathlib import Path
from typing import cast

import pypdfium2
import typst

TEMPLATE = Path(__file__).with_name("template.typ")
PROBE = b"""
#set page(width: auto, height: auto, margin: 10pt)
#for character in json(bytes(sys.inputs.characters)) { page(character) }
"""
PICTURE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")
"""
IN_NO_FONT = "\U000dfff0"  # Unassigned.
_GLYPH = re.compile(rb'<symbol id="(\w+)"')


def pdf(document: str) -> bytes:
    return typst.compile(TEMPLATE.read_bytes(), sys_inputs={"document": document}, format="pdf")


def png(svg: str) -> bytes:
    return cast(bytes, typst.compile(PICTURE, sys_inputs={"svg": svg}, format="png", ppi=220))


def missing(text: str) -> bytes:
    """Typst says nothing of a character that has no font, so set each one and look for the fallback glyph."""
    characters = [each for each in text if not each.isascii() and _leaves_ink(each)]
    if not characters:
        return b""
    pages = typst.compile(PROBE, sys_inputs={"characters": json.dumps([IN_NO_FONT, *characters])}, format="svg")
    fallback, *drawn = (set(_GLYPH.findall(page)) for page in cast(list[bytes], pages))
    return "".join(each for each, glyphs in zip(characters, drawn, strict=True) if glyphs & fallback).encode()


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
    command = {"pdf": pdf, "png": png, "missing": missing, "bind": bind}[sys.argv[1]]
    sys.stdout.buffer.write(command(sys.stdin.buffer.read().decode()))
