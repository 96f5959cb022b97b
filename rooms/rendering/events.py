from loomworks.record.vocabulary import EventKind

LETTERHEAD_SET = EventKind("letterhead.set", "set the team’s name and logo", human_only=True)
TYPE_DECLARED = EventKind("render_type.declared", "declared a kind of artifact")
TYPE_CHANGED = EventKind("render_type.changed", "changed a kind of artifact", human_only=True)
REQUESTED = EventKind("render.requested", "asked for an artifact")
PRODUCED = EventKind("render.produced", "produced an artifact")
SEEN = EventKind("render.seen", "marked an artifact as seen", human_only=True)
RETIRED = EventKind("render.retired", "retired an artifact", human_only=True)
REVIEWED = EventKind("composition.reviewed", "reviewed an artifact")
ACCEPTED = EventKind("composition.accepted", "accepted an artifact with its findings", human_only=True)
SENT_BACK = EventKind("composition.sent_back", "sent an artifact back for revision", human_only=True)
SHARED = EventKind("share.made", "shared an artifact by a link", human_only=True)
SHARE_REVOKED = EventKind("share.revoked", "closed a link to an artifact", human_only=True)
