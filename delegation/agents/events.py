from loomworks.record.vocabulary import EventKind

ISSUED = EventKind("credential.issued", "gave an agent a credential", human_only=True)
REVOKED = EventKind("credential.revoked", "revoked an agent's credential", human_only=True)
IMPORTED = EventKind("memory.imported", "brought in memory from elsewhere")
