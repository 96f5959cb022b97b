"""Web and mail addresses in a text. No other scheme is ever a link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

LONGEST_LINK = 2000
LONGEST_LABEL = 48

_URL = re.compile(r"(?<![A-Za-z0-9])https?://[A-Za-z0-9][^\s<>\"\\`{}|^\u2018-\u201f\u3000-\u303f\uff00-\uffef]*")
_MAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_LOOKS_LIKE_AN_ADDRESS = re.compile(r"://|^www\.|^\S+\.[a-z]{2,}(?:/|$)|^\S+@\S+$", re.I)


class Link(NamedTuple):
    """It takes the place of the text from `start` to `end`. With no `label`, its words run to `label_end`."""

    start: int
    label_end: int
    end: int
    address: str
    label: str = ""


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each web address, without the punctuation that follows it."""
    for match in _URL.finditer(text):
        if len(url := _without_closing_punctuation(match[0])) <= LONGEST_LINK:
            yield match.start(), match.start() + len(url)


def find_links(text: str, labelled: Iterable[Sequence[int]] = ()) -> list[Link]:
    """In order. `labelled` has the start and end of the label, then of the address, for each "label (address)"."""
    named = {}
    for start, label_end, first, last in labelled:
        address, label = text[first:last], text[start:label_end]
        is_mail = bool(_MAIL.fullmatch(address))
        fits = text[label_end:first] == " (" and text[last : last + 1] == ")" and (is_mail or _URL.fullmatch(address))
        # A label that reads like an address could pass for a place that the link does not open.
        if fits and label.strip() and not _LOOKS_LIKE_AN_ADDRESS.search(label):
            named[first] = Link(start, label_end, last + 1, f"mailto:{address}" if is_mail else address)
    bare = [Link(start, end, end, text[start:end], _short(text[start:end])) for start, end in address_spans(text)]
    links: list[Link] = []
    for link in sorted([*named.values(), *bare]):
        if not links or link.start >= links[-1].end:
            links.append(link)
    return links


def _short(url: str) -> str:
    """The host stays whole, so that a reader sees where it leads."""
    host, slash, path = url.partition("://")[2].removeprefix("www.").rstrip("/").partition("/")
    room = max(LONGEST_LABEL - len(host), 8)
    return host + slash + (path if len(path) <= room else f"{path[: room - 1]}…")


def _without_closing_punctuation(url: str) -> str:
    unopened = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while (last := url[end - 1]) in ".,;:!?'*" or unopened.get(last, 0) > 0:
        unopened[last] = unopened.get(last, 0) - 1
        end -= 1
    return url[:end]
