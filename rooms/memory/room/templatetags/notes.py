"""A note on a page: its day, and its words, escaped and with links as links."""

from collections.abc import Iterator

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from loomworks.language.links import find_links
from loomworks.language.words import without_links
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.reader.notes import Day

register = template.Library()


@register.filter
def day(version: AssertionVersion) -> Day | None:
    """When it was said. It prints as "5 March 2024", or "March 2024"."""
    return Day.parse(version.said_on) if version.said_on else None


@register.filter
def linked(version: AssertionVersion, most: int | None = None) -> SafeString:
    """The whole note, or about its first `most` characters."""
    return excerpt(version, 0, len(version.content), most)


@register.simple_tag
def excerpt(version: AssertionVersion, start: int, end: int, most: int | None = None) -> SafeString:
    """A span of the note, cut after a word if it is longer than `most`. A link at either edge is shown whole."""
    cut = end
    if most is not None and len(without_links(version.content[start:end], "")) > most:
        space = version.content.rfind(" ", start + most // 2, start + most)
        cut = space if space > 0 else start + most
    return mark_safe("".join(_pieces(version, start, cut)) + ("…" if cut < end else ""))


def _pieces(version: AssertionVersion, at: int, end: int) -> Iterator[str]:
    text = version.content
    for link in find_links(text, version.layout.get("links", ())):
        if link.end <= at or link.start >= end:
            continue
        yield escape(text[at : link.start])
        label = link.label or text[link.start : link.label_end]
        yield format_html(
            '<a href="{0}" title="{0}" target="_blank" rel="noreferrer nofollow">{1}</a>', link.address, label
        )
        at = link.end
    yield escape(text[at:end])
