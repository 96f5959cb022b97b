"""The agenda: what is still open."""

from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Material, Section
from rooms.shaping.composing.picking import matching, statements
from rooms.shaping.composing.presenting import as_points


def compose(material: Material) -> list[Section]:
    lines = statements(material.groups)
    return [
        Section("Open actions", matching(lines, cues.PLAN.search), as_points, holds="an open action"),
        Section("Open questions", matching(lines, cues.OPEN_QUESTION.search), as_points, optional=True),
    ]
