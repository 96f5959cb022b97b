"""The Shaping room's API."""
