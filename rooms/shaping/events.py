from loomworks.record.vocabulary import EventKind

DEFAULTS_DECLARED = EventKind("shape_type.defaults_declared", "set up the built-in document types")
TYPE_DECLARED = EventKind("shape_type.declared", "declared or changed a document type", human_only=True)
SHAPING_SAVED = EventKind("shaping.saved", "made or changed a shaping", human_only=True)
SHAPING_HIDDEN = EventKind("shaping.hidden", "hid or restored a shaping", human_only=True)
REQUESTED = EventKind("shape.requested", "asked for a draft")
PRODUCED = EventKind("shape.produced", "produced a draft")
EDITED = EventKind("shape.edited", "edited a draft", human_only=True)
CONFIRMED = EventKind("shape.confirmed", "confirmed a draft", human_only=True)
RETIRED = EventKind("shape.retired", "retired a draft or specification", human_only=True)
