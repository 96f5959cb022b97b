"""Compare a file's passages with those of another. Pure: no database."""
