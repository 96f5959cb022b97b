from loomworks.record.vocabulary import EventKind

RETRIED = EventKind("job.retried", "asked for failed work to be tried again")
