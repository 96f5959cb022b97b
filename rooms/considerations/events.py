from loomworks.record.vocabulary import EventKind

OPENED = EventKind("consideration.opened", "raised a consideration")
COMMENTED = EventKind("consideration.commented", "commented on a consideration")
SUMMARISED = EventKind("consideration.summarised", "summarised a consideration")
SURFACED = EventKind("consideration.surfaced", "brought a consideration to somebody’s attention")
CLOSED = EventKind("consideration.closed", "closed a consideration", human_only=True)
