from loomworks.record.vocabulary import EventKind

ERASED = EventKind("record.erased", "erased text", human_only=True)
