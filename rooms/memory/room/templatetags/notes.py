"""A note's words on a page: escaped, with its links as links."""

from collections.abc import Iterator

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from loomworks.language.links import find_links
from rooms.memory.models import AssertionVersion

register = template.Library()


@register.filter
def linked(version: AssertionVersion, most: int | None = None) -> SafeString:
    """The whole note, or about its first `most` characters."""
    if most is None or len(version.content) <= most:
        return excerpt(version, 0, len(version.content))
    return format_html("{}…", excerpt(version, 0, most))


@register.simple_tag
def excerpt(version: AssertionVersion, start: int, end: int) -> SafeString:
    """A span of the note. A link that it cuts is shown whole."""
    return mark_safe("".join(_pieces(version, start, end)))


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
