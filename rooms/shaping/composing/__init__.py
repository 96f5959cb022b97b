"""Turns a snapshot's groups into a draft's blocks. Pure code: no database, and the model arrives as a function."""
