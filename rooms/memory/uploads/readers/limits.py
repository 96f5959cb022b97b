"""What one file may hold. docs/files.md lists the same figures."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 25 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
PAGES = 2_000
ROWS = 50_000
COLUMNS = 500
CELLS = 3_000_000  # A few bytes of a sheet can repeat one cell without end.
PASSAGES = 50_000
NESTING = 40
ATTACHMENT_NESTING = 3
MESSAGES = 50_000
QUOTED_MESSAGES = 100

# Longer prose is split between sentences, so that each note can be judged at a glance.
PARAGRAPH_CHARACTERS = 2_000
# Rows and code are kept whole for as long as a note can hold them.
NOTE_CHARACTERS = 18_000
LEAD_IN_CHARACTERS = 300
LABEL_CHARACTERS = 200
