from loomworks.record.vocabulary import EventKind

CREATED = EventKind("engagement.created", "created the project", human_only=True)
RENAMED = EventKind("engagement.renamed", "renamed the project", human_only=True)
STATE_CHANGED = EventKind("engagement.state_changed", "changed the project's state", human_only=True)
MEMBER_JOINED = EventKind("membership.started", "joined the project", human_only=True)
MEMBER_REDESIGNATED = EventKind("membership.redesignated", "changed a member's designation", human_only=True)
MEMBER_LEFT = EventKind("membership.ended", "ended a membership", human_only=True)
INVITED = EventKind("invitation.made", "made an invitation", human_only=True)
REVOKED = EventKind("invitation.revoked", "cancelled an invitation", human_only=True)
ACCEPTED = EventKind("invitation.accepted", "accepted an invitation", human_only=True)
