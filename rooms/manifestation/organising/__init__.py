"""Puts notes into labelled groups. Pure code: no database, and the model arrives as a function."""
