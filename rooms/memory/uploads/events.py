from loomworks.record.vocabulary import EventKind

RECEIVED = EventKind("upload.received", "uploaded a file")
READ = EventKind("upload.read", "read a file")
