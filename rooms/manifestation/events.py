from loomworks.record.vocabulary import EventKind

REQUESTED = EventKind("manifestation.requested", "asked for a snapshot")
DERIVED = EventKind("manifestation.derived", "derived a snapshot")
