"""A note's events have the note as their subject, and name the version in their data."""

from loomworks.record.vocabulary import EventKind

HELD = EventKind("assertion.held", "added a note")
REVISED = EventKind("assertion.revised", "revised a note")
SENT = EventKind("assertion.sent", "sent a note for review", human_only=True)
REVEALED = EventKind("assertion.revealed", "finished bringing in notes")
LAPSED = EventKind("assertion.lapsed", "took back a note that its file no longer has")
COMMITTED = EventKind("assertion.committed", "saved a note", human_only=True)
DISCARDED = EventKind("assertion.discarded", "dismissed a note", human_only=True)
RETRACTED = EventKind("assertion.retracted", "withdrew a note", human_only=True)
MOVED = EventKind("assertion.moved", "moved a note to another project", human_only=True)
MARKED = EventKind("assertion.marked", "changed whether a note is internal", human_only=True)
MARK_INHERITED = EventKind("assertion.mark_inherited", "kept a fact internal in the note that restates it")
KEPT_BOTH = EventKind("assertion.kept_both", "kept two notes that seem to contradict each other", human_only=True)
REVIEW_SET = EventKind("assertion.review_set", "changed a note's review-by date", human_only=True)
KEPT = EventKind("assertion.kept", "reviewed a note and kept it", human_only=True)
SOURCE_MARKED = EventKind("source.marked", "changed whether a source is internal", human_only=True)
