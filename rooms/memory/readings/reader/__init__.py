"""Reads notes with no database: plain `Note`s go in, and days, subjects and `Found` entries come out."""
