from loomworks.record.vocabulary import EventKind

OPENED = EventKind("mail_address.opened", "made a new mail address", human_only=True)
CLOSED = EventKind("mail_address.closed", "switched off a mail address", human_only=True)
