"""A note as the comparison takes it."""

from loomworks.inference.comparison import Excerpt
from rooms.memory.models import AssertionVersion


def excerpt_of(version: AssertionVersion) -> Excerpt:
    note = version.assertion
    return Excerpt(
        version.content,
        heading=tuple(version.heading),
        source=note.source.name if note.source else "",
        said_on=(version.said_on or "") if note.source else "",  # A typed note's day is only when it was typed.
        is_row=version.layout.get("form") == "row",
    )
