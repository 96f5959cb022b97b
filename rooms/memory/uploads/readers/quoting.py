"""Takes a message apart from the one that it quotes, with quotequail, and makes up for two of its gaps."""

import re
from itertools import pairwise

import quotequail
from quotequail import _internal
from quotequail._patterns import HEADER_MAP, HEADER_RE

from loomworks.language.dates import find_dates
from loomworks.language.periods import WEEKDAYS
from loomworks.language.times import find_times

WROTE = re.compile(
    r"(?:^|(?<=>)) ?On (?=(?P<said>[^<&]{3,120}?)(?:[<&].{0,400}?)?\swrote:(?P<after>.{0,300}))", re.M | re.S
)
QUOTATION = re.compile(r"\s*\n\s*>|(?:\s|<[^<>]*>)*?<blockquote")
OTHER_HEADERS = {"importance", "priority", "attachments", "organization"}
LONGEST_HEADER_BLOCK = 200
_every_header = _internal.extract_headers


def unwrap(text: str, *, is_html: bool) -> dict[str, str]:
    text = _with_commas(text)
    return (quotequail.unwrap_html(text) if is_html and text.strip() else quotequail.unwrap(text)) or {}


def _with_commas(text: str) -> str:
    """quotequail finds the name in "On Sunday 1 March Ben wrote:" only if a comma stands before it."""
    places = []
    for line in WROTE.finditer(text):
        said, after = line["said"], line["after"]
        times = [found.end for found in find_times(said)]
        weekdays = [word.end() for word in re.finditer(r"\w+", said) if word[0].lower() in WEEKDAYS]
        end = max([*times, *weekdays[:1], *(found.end for found in find_dates(said)[:1])], default=0)
        # With neither a time nor a quotation, it is somebody's own sentence.
        if end and "," not in said[end:] and "\n\n" not in said and (times or QUOTATION.match(after)):
            places.append(line.start("said") + end)
    return ",".join(text[start:end] for start, end in pairwise([0, *places, len(text)]))


def _header_block(lines: list[str], max_wrap_lines: int) -> tuple[dict[str, str], int]:
    """quotequail takes any "Label:" line for a header, so minutes lose "Present:", and their "Date:" dates the mail."""
    lines, seen, end = lines[:LONGEST_HEADER_BLOCK], [], 0
    labels = [found[1].strip().lower() if (found := HEADER_RE.match(line)) else "" for line in lines]
    for at, (line, label) in enumerate(zip(lines, labels, strict=True)):
        name, following = HEADER_MAP.get(label), HEADER_MAP.get("".join(labels[at + 1 : at + 2]))
        if not line.strip():
            continue
        if name and name not in seen:
            seen.append(name)
        elif name or not seen or at > end:
            break
        else:
            is_wrapped = not label and seen[-1] in {"to", "cc"} and ("@" in line or lines[at - 1].endswith((",", ";")))
            if not (is_wrapped or label in OTHER_HEADERS or (following and following not in seen)):
                break
        end = at + 1
    return _every_header(lines[:end], LONGEST_HEADER_BLOCK)[0], end


_internal.extract_headers = _header_block  # It offers no other way to say where the headers end.
