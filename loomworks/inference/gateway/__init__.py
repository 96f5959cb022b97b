"""The one door to the language model: structured calls, typed failures, usage and credit tiers."""
