from loomworks.record.vocabulary import EventKind

SENT = EventKind("folder.file_sent", "synced a file")
RENAMED = EventKind("folder.file_renamed", "found that a synced file was renamed")
COPIED = EventKind("folder.file_copied", "held back a copy of an erased file")
MISSED = EventKind("folder.file_missed", "found that a synced file had gone")
DELETED = EventKind("folder.file_deleted", "offered a deleted file's notes for withdrawal")
ANSWERED = EventKind("folder.file_answered", "decided on a deleted file's notes", human_only=True)
ALLOWED = EventKind("folder.file_allowed", "let an erased file be synced again", human_only=True)
KINDS = (SENT, RENAMED, COPIED, MISSED, DELETED, ANSWERED, ALLOWED)
