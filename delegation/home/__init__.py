"""Home: what needs a person, and what changed since they were last here."""
