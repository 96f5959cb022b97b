"""Plain notes for the tests of organising and composing."""

import itertools
import uuid

from rooms.manifestation.organising.material import Note

_numbers = itertools.count(1)


def note(text, *heading, source="", **details):
    number = next(_numbers)
    source_id = uuid.uuid5(uuid.NAMESPACE_URL, source) if source else None
    details = {"place": number, "heading": heading, "source_id": source_id, "source_name": source} | details
    return Note(id=uuid.uuid4(), version_id=uuid.uuid4(), number=number, text=text, **details)


def items(lead_in, texts, *heading, depth=0, ordered=False, **details):
    layout = {"form": "item", "lead_in": len(lead_in), "ordered": ordered, "depth": depth}
    return [note(lead_in + text, *heading, layout=layout, **details) for text in texts]


def row(cells, *heading, **details):
    text, offsets = "", []
    for name, value in cells.items():
        start = len(text) + 2 * bool(text)
        text += f"{'; ' * bool(text)}{name}: {value}"
        offsets.append([start, start + len(name), len(text) - len(value), len(text)])
    return note(text, *heading, layout={"form": "row", "cells": offsets}, **details)


def charter():
    """A document with headings, a list and a table."""
    own = {"source": "charter.md"}
    return [
        note("The garden grows food for the street. It is run by volunteers.", "Summary", **own),
        note("The committee is a 5-person body.", "Rules", "The committee", "Composition", **own),
        *items(
            "The committee shall work to: ",
            ["Keep the paths clear", "Share the harvest"],
            *("Rules", "The committee", "Mandate"),
            force="required",
            **own,
        ),
        note("Members should water at dusk.", "Rules", "Watering", force="recommended", **own),
        note("Members may borrow the barrow.", "Rules", "Watering", **own),
        row({"Name": "Ana", "Plot": "4", "Role": "Chair"}, "Members", **own),
        row({"Name": "Ben", "Plot": "9"}, "Members", **own),
        note("This charter is in the public domain.", "Copyright", **own),
    ]


def diary():
    """Short dated facts, with no headings."""
    return [
        note("3 March 2025: We decided to use cedar for the beds because it resists rot."),
        note("10 March 2025: Ana finished the north fence."),
        note("12 March 2025: The compost delivery is delayed."),
        note("20 March 2025: Ben plans to sow the beans."),
        note("21 March 2025: The site of the shed is undecided."),
        note("22 March 2025: We have not decided to keep bees."),
    ]


def topics(each=12):
    """Loose facts on three topics, shuffled together."""
    wordings = (
        "The boiler pressure valve was checked on round {}.",
        "An invoice for the supplier payment arrived in week {}.",
        "The wedding cake tasting went well at sitting {}.",
    )
    return [note(wording.format(n)) for n in range(each) for wording in wordings]


def no_embeddings(notes):
    return None
