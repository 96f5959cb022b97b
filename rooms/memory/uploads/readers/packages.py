"""The zip of XML parts that an Office or OpenDocument file is."""

import io
import posixpath
import re
import zipfile
from typing import Any, NamedTuple

import lxml.etree

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import UnreadableFile

Element = Any

RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MANIFEST = "META-INF/manifest.xml"
# Strict OOXML says the same things under other namespaces.
STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# Templates, shows and files with macros differ from the plain kind only in this label.
MAIN_PART = re.compile(rb"application/vnd\.[\w.-]*(?:powerpoint|presentationml)[\w.]*\.main\+xml")
PRESENTATION = b"application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"


class Link(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self.archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise UnreadableFile("It is damaged or cut short. Save or download it again.") from None
        self.names = set(self.archive.namelist())

    def check_size(self) -> None:
        # The zip reader stops at an entry's stated size, so the stated sizes can be trusted as a ceiling.
        if sum(entry.file_size for entry in self.archive.infolist()) > limits.UNPACKED_BYTES:
            raise UnreadableFile(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB.")

    def read(self, name: str) -> bytes:
        data = self.archive.read(name)
        if name.endswith((".xml", ".rels")) and b"purl.oclc.org/ooxml" in data[:4_000]:
            return STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
        return data

    def xml(self, name: str) -> Element:
        """An empty element if there is no such part."""
        return parsed(self.read(name)) if name in self.names else lxml.etree.Element("missing")

    def links(self, name: str) -> dict[str, Link]:
        """By id: the parts and the addresses that a part refers to."""
        folder, file = posixpath.split(name)
        links = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            links[link.get("Id")] = Link(link.get("Type", "").rsplit("/", 1)[-1], target)
        return links

    def linked(self, name: str, kind: str) -> list[str]:
        return [link.target for link in self.links(name).values() if link.kind == kind]

    @property
    def main(self) -> str:
        return "".join(self.linked("", "officeDocument")[:1])

    def as_plain_presentation(self) -> io.BytesIO:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for name in self.names:
                data = self.read(name) if name.endswith((".xml", ".rels")) else b""
                copy.writestr(name, MAIN_PART.sub(PRESENTATION, data) if name == "[Content_Types].xml" else data)
        return file


def parsed(markup: bytes) -> Element:
    parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return lxml.etree.fromstring(markup, parser)


def local(element: Element) -> str:
    """Its tag without the namespace."""
    return str(element.tag).rpartition("}")[2]
