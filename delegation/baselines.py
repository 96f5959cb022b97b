"""Frozen lists of the code that may act without a session, or without a person.

tests/delegation/test_baselines.py holds the source to them. They may shrink. Adding a site weakens the promise that
every act has a responsible human and names what allowed it, so it needs a reason that no session can meet.
"""

from types import MappingProxyType

# What keeps a site from minting a real session -> the functions that write `UNSESSIONED_ACTION_ID`.
UNSESSIONED_SITES = MappingProxyType(
    {
        "The author was an agent of another product, and acted under no grant of ours": frozenset(
            {"delegation.agents.importer._stranger"}
        ),
    }
)

# The functions that may act as `system`. There are none: even upkeep answers to the person whose act caused it.
SYSTEM_WRITERS: frozenset[str] = frozenset()
