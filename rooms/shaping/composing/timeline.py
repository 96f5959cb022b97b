"""The timeline: what happened, in order."""

from rooms.shaping.composing.parts import Material, Section
from rooms.shaping.composing.picking import by_date, statements
from rooms.shaping.composing.presenting import as_timeline


def compose(material: Material) -> list[Section]:
    dated = by_date([line for line in statements(material.groups) if line.day])
    return [Section("What happened", dated, as_timeline("Event"), holds="anything with a known day")]
