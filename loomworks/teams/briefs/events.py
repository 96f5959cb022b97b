from loomworks.record.vocabulary import EventKind

AMENDED = EventKind("seed.amended", "wrote a version of the brief", human_only=True)
REVIEWED = EventKind("seed.reviewed", "reviewed the brief")
FINALISED = EventKind("seed.finalised", "finalised the brief", human_only=True)
FOUND = EventKind("seed_finding.raised", "raised a question about the brief")
WAIVED = EventKind("seed_finding.waived", "waived a question about the brief", human_only=True)
