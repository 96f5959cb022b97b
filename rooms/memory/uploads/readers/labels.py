"""Each format's name on a page."""

FORMAT_LABELS = {
    "text": "Text",
    "markdown": "Markdown",
    "rst": "reStructuredText",
    "html": "HTML",
    "pdf": "PDF",
    "word": "Word",
    "rtf": "Rich Text",
    "odt": "OpenDocument text",
    "powerpoint": "PowerPoint",
    "odp": "OpenDocument slides",
    "csv": "Table",
    "excel": "Excel",
    "xls": "Excel 97–2003",
    "ods": "OpenDocument sheet",
    "jsonl": "JSON Lines",
    "email": "Email",
    "mbox": "Mailbox",
    "slack": "Slack export",
    "transcript": "Transcript",
}
