"""A number as Excel shows it under a format code."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from loomworks.language.dates import MONTH_NAMES
from loomworks.language.periods import WEEKDAYS

TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
COMPARE = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
DATE_PART = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
FILL = "\t"  # Stands for the padding that pushes a currency sign to the cell's edge.
DIGITS = ("0", "#", "?")
ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


def shown(value: float, code: str, *, from_1904: bool = False) -> str:
    text = _padded(value, code, from_1904)
    return re.sub(rf"(?<=[^\W\d]){FILL}", " ", text).replace(FILL, "").strip()


def _padded(value: float, code: str, from_1904: bool) -> str:
    tokens, signed = _section(value, code)
    sign = "-" if signed and value < 0 else ""
    has_figure = any(token in DIGITS for token in takewhile(lambda token: token != ".", tokens))
    if any(map(DATE_PART.fullmatch, tokens)) and not has_figure:
        return sign + _moment(abs(value), tokens, from_1904) if abs(value) < 2_950_000 else _general(value)
    if any(token in DIGITS for token in tokens):
        text = _figure(Decimal(_general(abs(value))), tokens)
        return (sign if re.search("[1-9]", text) else "") + text.strip()
    general = [token.lower() in {"general", "@"} for token in tokens]
    parts = [_general(abs(value)) if is_it else _literal(token) for token, is_it in zip(tokens, general, strict=True)]
    return (sign if any(general) else "") + "".join(parts).strip()


@lru_cache(maxsize=512)
def _sections(code: str) -> list[Tokens]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code[:255] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tuple(section) for section in sections[:3] if "@" not in section or section is sections[0]]


def _section(value: float, code: str) -> tuple[Tokens, bool]:
    """The part of the code for this value, and whether a minus sign is still to be added."""
    sections = _sections(code)
    if CONDITION.search(code):
        for tokens in sections:
            test = CONDITION.search("".join(tokens))
            if not test or COMPARE[test[1]](value, float(test[2])):
                return tokens, not any(_literal(token) in {"-", "("} for token in tokens)
        return ("General",), True
    if value < 0 and len(sections) > 1:
        # Where only its colour says that a figure is negative, plain text needs the sign.
        return sections[1], not any(
            set(_literal(token)) - set(f" 0#?,.{FILL}") - set("".join(map(_literal, sections[0])))
            for token in sections[1]
        )
    return sections[2] if value == 0 and len(sections) > 2 else sections[0], True


def _general(value: float) -> str:
    return format(Decimal(f"{value:.15g}"), "f") if 1e-9 < abs(value) < 1e21 else f"{value:.15g}"


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token.strip('"'), "\\": token[1:], "_": "", "*": FILL, "[": ""}.get(token[0], token)


def _figure(value: Decimal, tokens: Tokens) -> str:
    value *= 100 ** tokens.count("%")
    power = next((index for index, token in enumerate(tokens) if token.lower() in {"e+", "e-"}), None)
    if power is not None:
        places = sum(token in DIGITS for token in tokens[tokens.index(".") : power]) if "." in tokens[:power] else 0
        return f"{float(value):.{places}E}" + "".join(_literal(t) for t in tokens[power + 1 :] if t not in DIGITS)
    if fraction := re.search(r"([#0?] +)?[#0?]+/(\d+|[#?]+)", "".join(map(_literal, tokens))):
        return fraction.string.replace(fraction[0], _fraction(value, fraction[2], mixed=bool(fraction[1])))
    point = tokens.index(".") if "." in tokens else len(tokens)
    slots = [index for index, token in enumerate(tokens) if token in DIGITS]
    whole, decimals = [slot for slot in slots if slot < point], [slot for slot in slots if slot > point]
    parts = [_literal(token) for token in tokens]
    is_grouped = False
    for index, token in enumerate(tokens):
        if token == "," and index and tokens[index - 1] in (*DIGITS, ","):
            parts[index] = ""
            if whole and index < whole[-1]:
                is_grouped = True
            else:  # After the digits, a comma means "in thousands".
                value /= 1_000
    before, _, after = f"{value.quantize(Decimal(1).scaleb(-len(decimals)), context=ROUNDING):f}".partition(".")
    after = after.rstrip("0")
    for place, slot in enumerate(decimals):
        parts[slot] = after[place : place + 1] or ("0" if tokens[slot] == "0" else "")
    if point < len(tokens) and not any(parts[slot] for slot in decimals):
        parts[point] = ""
    before = before.lstrip("0").zfill(sum(tokens[slot] == "0" for slot in whole))
    before = f"{int(before):,}" if is_grouped and before else before
    for slot in whole[::-1]:
        parts[slot], before = (before, "") if slot == whole[0] else (before[-1:], before[:-1])
    if before:
        parts[point] = before + parts[point]
    return "".join(parts)


def _fraction(value: Decimal, below: str, *, mixed: bool) -> str:
    if below.isdecimal() and int(below):
        top, bottom = round(value * int(below)), int(below)
    else:
        top, bottom = Fraction(value).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, top = divmod(top, bottom) if mixed else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _moment(value: float, tokens: Tokens, from_1904: bool) -> str:
    """A date all in figures is written as ISO 8601, since 03/04 would be read two ways and the cell knows which."""
    places = min(tokens.count("0"), 3)
    seconds = round(value * 86_400, places)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if value < 60 else 30)  # noqa: DTZ001
    moment = start + timedelta(seconds=seconds)
    codes = [token.lower() for token in tokens]
    dated = [index for index, code in enumerate(codes) if DATE_PART.fullmatch(code)]
    for before, index, after in zip([None, *dated], dated, [*dated[1:], None], strict=False):
        beside_time = (before is not None and "h" in codes[before]) or (after is not None and "s" in codes[after])
        if codes[index] in {"m", "mm"} and beside_time:
            codes[index] = codes[index].replace("m", "n")
    hour = (moment.hour - 1) % 12 + 1 if {"am/pm", "a/p"} & set(codes) else moment.hour
    month, weekday = MONTH_NAMES[moment.month - 1].title(), WEEKDAYS[moment.weekday()].title()
    figures = {"d": moment.day, "m": moment.month, "h": hour, "n": moment.minute, "s": moment.second}
    names = {code: str(figure) for code, figure in figures.items()} | {
        code * 2: f"{figure:02}" for code, figure in figures.items()
    }
    names |= {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": weekday[:3], "dddd": weekday, "0": ""}
    names |= {"y" * count: str(moment.year) for count in range(1, 5)}
    names |= dict.fromkeys(("am/pm", "a/p"), "AM" if moment.hour < 12 else "PM")
    for code, size in {"h": 3_600, "m": 60, "s": 1}.items():
        names |= {f"[{code}]": str(int(seconds // size)), f"[{code * 2}]": f"{int(seconds // size):02}"}
    parts = [names.get(code, _literal(token)) for code, token in zip(codes, tokens, strict=True)]
    if places:
        parts[tokens.index("0")] = f"{moment.microsecond:06}"[:places]
    day = [index for index in dated if codes[index] in {"d", "dd", "m", "mm"} or codes[index][0] == "y"]
    if {codes[index][0] for index in day} >= {"d", "m"}:
        parts[day[0] : day[-1] + 1] = [moment.date().isoformat()]
    return "".join(parts).strip()
