"""Limits that several apps share."""

# The most that an integer column holds on every database.
LARGEST_NUMBER = 2**31 - 1
# Characters in the reason that a person gives for a decision.
REASON_LIMIT = 2_000
