"""A note's events have the note as their subject, and name the version in their data."""

from loomworks.record.vocabulary import EventKind

HELD = EventKind("assertion.held", "added a note")
REVISED = EventKind("assertion.revised", "revised a note")
COMMITTED = EventKind("assertion.committed", "saved a note", human_only=True)
DISCARDED = EventKind("assertion.discarded", "dismissed a note", human_only=True)
RETRACTED = EventKind("assertion.retracted", "withdrew a note", human_only=True)
