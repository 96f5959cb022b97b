"""The Shaping room's pages."""
