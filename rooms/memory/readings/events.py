"""A correction's event has the note as its subject, or the source when it is for a whole file."""

from loomworks.record.vocabulary import EventKind

DATED = EventKind("reading.dated", "set the day of a note", human_only=True)
SOURCE_DATED = EventKind("reading.source_dated", "set the day of a file", human_only=True)
BOILERPLATE_SET = EventKind("reading.boilerplate_set", "said whether a note is boilerplate", human_only=True)
ADDED = EventKind("entry.added", "added an entry to a register", human_only=True)
CORRECTED = EventKind("entry.corrected", "corrected an entry in a register", human_only=True)
STRUCK = EventKind("entry.struck", "struck an entry from a register", human_only=True)
CLOSED = EventKind("entry.closed", "closed an entry in a register", human_only=True)
REOPENED = EventKind("entry.reopened", "reopened an entry in a register", human_only=True)
REASSIGNED = EventKind("entry.reassigned", "reassigned an action", human_only=True)
REDATED = EventKind("entry.redated", "changed when an action is due", human_only=True)
DECLINED = EventKind("entry.suggestion_declined", "declined a suggestion about an entry", human_only=True)
NAME_CLAIMED = EventKind("name.claimed", "said that a name in the notes means them", human_only=True)
NAME_DISOWNED = EventKind("name.disowned", "said that a name in the notes does not mean them", human_only=True)

OF_ENTRIES = (ADDED, CORRECTED, STRUCK, CLOSED, REOPENED, REASSIGNED, REDATED)
