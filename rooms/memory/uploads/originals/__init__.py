"""The original itself, for the reviewer to hold the notes against."""
