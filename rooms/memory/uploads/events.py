from loomworks.record.vocabulary import EventKind

RECEIVED = EventKind("upload.received", "uploaded a file")
READ = EventKind("upload.read", "read a file")
FILED = EventKind("upload.filed", "compared a file with earlier ones of its name")
REFILED = EventKind("upload.refiled", "said whether a file is a newer version", human_only=True)
