"""Across projects: what needs a person, what is running, and who did what on whose authority."""
