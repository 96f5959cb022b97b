from loomworks.record.vocabulary import EventKind

IMPORTED = EventKind("engagement.imported", "imported everything before this from an archive", human_only=True)
