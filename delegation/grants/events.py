from loomworks.record.vocabulary import EventKind

TERMS_SET = EventKind("grant.terms_set", "set the terms of a permission")
REQUESTED = EventKind("approval.requested", "asked for approval")
APPROVED = EventKind("approval.approved", "approved the Companion's request", human_only=True)
DECLINED = EventKind("approval.declined", "declined the Companion's request", human_only=True)
PRE_AUTHORIZED = EventKind("approval.pre_authorized", "used a permission given in advance")
