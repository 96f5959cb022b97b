"""Text with its marks, and the one way in which marks are written as plain words."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

TICKED, UNTICKED = "☒", "☐"
RAISED = dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))
LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
# Raised for looks alone: 1st, 2ème, Mme, an asterisk, a bracketed reference.
READS_AS_IS = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|me|o|a|TM|\W+|\[.*\]", re.IGNORECASE)
# Symbol fonts draw these in place of letters.
SYMBOL_FONTS = {
    "symbol": dict(
        zip(
            "abcdefghijklmnopqrstuvwxyzDFGLPQSW-£³¹±´¸»°¥®¬\xad¯«Þ·Ö¶å@º",
            "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩ−≤≥≠±×÷≈°∞→←↑↓↔⇒•√∂∑≅≡",
            strict=True,
        )
    ),
    "wingdings": dict(zip("üûþýx¨oqpr§·lnØàèßçáâJLK", "✓✗☑☒☒☐☐☐☐☐▪•●■➢→→←←↑↓☺☹😐", strict=True)),
    "wingdings 2": dict(zip("POQRST£", "✓✗☒☑☒☒☐", strict=True)),
    "webdings": dict(zip("arc", "✓✗☐", strict=True)),
}


class Run(NamedTuple):
    text: str = ""
    bold: bool = False
    struck: bool = False
    raised: bool = False
    lowered: bool = False
    link: str = ""

    def saying(self, text: str) -> "Run":
        return Run(text, self.bold, self.struck, self.raised, self.lowered, self.link)


def written(runs: Iterable[Run], links: set[tuple[str, str]]) -> str:
    """Each link's label and address are added to `links`, by which they are found again in a note."""
    parts = []
    for struck, stretch in groupby(runs, key=lambda run: run.struck):
        text = "".join(_linked(address, group, links) for address, group in groupby(stretch, key=lambda run: run.link))
        parts.append(_within(text, f"[struck out: {text.strip()}]") if struck else text)
    return "".join(parts)


def is_bold(runs: Iterable[Run]) -> bool:
    return {run.bold for run in runs if any(map(str.isalnum, run.text))} == {True}


def aside(text: str, kind: str = "") -> Run:
    """A footnote or a comment, in the place that it is about."""
    words = " ".join(text.split())
    return Run(f" [{kind}: {words}]" if kind and words else f" [{words}]" if words else "")


def in_font(text: str, font: str) -> str:
    """The characters that a symbol font shows. Files store them either as letters or moved up to U+F0xx."""
    if not (symbols := SYMBOL_FONTS.get(font.lower())):
        return text
    letters = (chr(ord(each) - 0xF000) if "\uf020" <= each <= "\uf0ff" else each for each in text)
    keeps = font.lower() == "symbol"
    return "".join(
        symbols.get(each, each if each.isspace() or each > "ÿ" or (keeps and each.isascii()) else "\ufffd")
        for each in letters
    )


def shifted(text: str, *, raised: bool) -> str:
    words = text.strip()
    small = RAISED if raised else LOWERED
    if all(character in small or character in ", " for character in words):
        return "".join(small.get(character, character) for character in text)
    if raised and READS_AS_IS.fullmatch(words):
        return text
    return _within(text, ("^" if raised else "_") + (words if words.isalnum() else f"({words})"))


def _linked(address: str, runs: Iterable[Run], links: set[tuple[str, str]]) -> str:
    text = ""
    for (raised, lowered), group in groupby(runs, key=lambda run: (run.raised, run.lowered)):
        part = "".join(run.text for run in group)
        text += shifted(part, raised=raised) if raised or lowered else part
    address = address.strip().replace(" ", "%20")
    shown = address.removeprefix("mailto:")
    # An address that only works inside the original file is left out.
    if not address.lower().startswith(("http://", "https://", "mailto:")) or shown.rstrip("/") in text:
        return text
    links.add((" ".join(text.split()), shown))
    return _within(text, f"{text.strip()} ({shown})")


def _within(text: str, replacement: str) -> str:
    """The replacement, inside the spaces that were around the text."""
    return text.replace(text.strip(), replacement, 1) if text.strip() else text
