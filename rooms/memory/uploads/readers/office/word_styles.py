"""What a Word document's styles and numbering make of a paragraph or a run."""

import re
from collections.abc import Iterator

from rooms.memory.uploads.readers.numbering import numeral
from rooms.memory.uploads.readers.packages import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


def value(element: Element | None, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(W + step for step in path))
    return None if found is None else str(found.get(f"{W}val", "1"))


def is_on(setting: str | None) -> bool:
    return setting not in {None, "0", "false", "off"}


class Styles:
    def __init__(self, styles: Element) -> None:
        self.by_id = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self.run_settings: dict[str | None, dict[str, str]] = {}

    def lineage(self, style_id: str | None) -> Iterator[Element]:
        """A style, and those that it is based on."""
        seen = set()
        while style_id and style_id not in seen and (style := self.by_id.get(style_id)) is not None:
            yield style
            seen.add(style_id)
            style_id = value(style, "basedOn")

    def name(self, paragraph: Element) -> str:
        return (value(self.by_id.get(value(paragraph, "pPr", "pStyle") or ""), "name") or "").lower()

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        holders = (paragraph, *self.lineage(value(paragraph, "pPr", "pStyle")))
        return next(filter(None, (value(holder, "pPr", *path) for holder in holders)), None)

    def of_run(self, run: Element, paragraph_style: str | None) -> dict[str, str]:
        own = _run_settings(run)
        return self._inherited(paragraph_style) | self._inherited(own.get("rStyle")) | own

    def sets_first_row_apart(self, table: Element) -> bool:
        look = table.find(f"{W}tblPr/{W}tblLook")
        is_used = look is not None and (is_on(look.get(f"{W}firstRow")) or int(look.get(f"{W}val", "0"), 16) & 0x20)
        first_row = f"{W}tblStylePr[@{W}type='firstRow']/{W}rPr/{W}b"
        return bool(is_used) and any(
            style.find(first_row) is not None for style in self.lineage(value(table, "tblPr", "tblStyle"))
        )

    def _inherited(self, style_id: str | None) -> dict[str, str]:
        if style_id not in self.run_settings:
            lineage = list(self.lineage(style_id))[::-1]
            self.run_settings[style_id] = {key: each for style in lineage for key, each in _run_settings(style).items()}
        return self.run_settings[style_id]


def _run_settings(holder: Element) -> dict[str, str]:
    return {
        setting.tag.removeprefix(W): setting.get(f"{W}val") or setting.get(f"{W}ascii") or "1"
        for setting in holder.iterfind(f"{W}rPr/*")
    }


class Numbering:
    """Counts as Word does. Lists of one scheme carry on from each other, unless one says where it starts."""

    def __init__(self, numbering: Element) -> None:
        self.schemes = {each.get(f"{W}abstractNumId"): each for each in numbering.iterfind(f"{W}abstractNum")}
        self.lists = {each.get(f"{W}numId"): each for each in numbering.iterfind(f"{W}num")}
        self.defined_for = {value(scheme, "styleLink"): scheme for scheme in self.schemes.values()}
        self.counts: dict[Element, dict[int, int]] = {}
        self.started: set[tuple[str, int]] = set()

    def next(self, list_id: str, depth: int) -> str | None:
        """The next number at this depth: "" for a bullet, and None if the paragraph is in no list."""
        instance = self.lists.get(list_id)
        if instance is None or (scheme := self.schemes.get(value(instance, "abstractNumId"))) is None:
            return None
        if (linked := value(scheme, "numStyleLink")) in self.defined_for and linked:
            scheme = self.defined_for[linked]

        def setting(level: int, name: str) -> str | None:
            at = f"[@{W}ilvl='{level}']"
            return value(instance.find(f"{W}lvlOverride{at}/{W}lvl"), name) or value(scheme.find(f"{W}lvl{at}"), name)

        counts = self.counts[scheme] = {level: n for level, n in self.counts.get(scheme, {}).items() if level <= depth}
        restart = value(instance.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self.started:
            counts[depth] = int(restart) - 1
            self.started.add((list_id, depth))
        counts[depth] = counts.get(depth, int(setting(depth, "start") or 1) - 1) + 1
        if setting(depth, "numFmt") == "bullet":
            return ""

        def printed(mark: re.Match[str]) -> str:
            level = int(mark[1]) - 1
            count = counts.setdefault(level, int(setting(level, "start") or 1))
            style = "decimal" if is_on(setting(depth, "isLgl")) else setting(level, "numFmt")
            return "" if style == "none" else numeral(count, NUMERALS.get(style or "", "1"))

        return re.sub(r"%(\d)", printed, setting(depth, "lvlText") or "").strip()
