from loomworks.record.vocabulary import EventKind

ERASED = EventKind("record.erased", "erased text", human_only=True)
ERASURE_STEP = EventKind("record.erasure_step", "carried out part of an erasure")
ERASURE_KINDS = (ERASED, ERASURE_STEP)
