from loomworks.record.vocabulary import EventKind

INVITED = EventKind("invitation.made", "made an invitation", human_only=True)
REVOKED = EventKind("invitation.revoked", "cancelled an invitation", human_only=True)
ACCEPTED = EventKind("invitation.accepted", "accepted an invitation", human_only=True)
