"""Limits that several apps share."""

# The most that an integer column holds on every database.
LARGEST_NUMBER = 2**31 - 1
