import html
import re

from rooms.memory.actions import NewNote
from tests.support import run_jobs, save


def minutes(project, person, day, **sections):
    """One meeting's saved notes, read. Each keyword is a heading."""
    notes = [
        NewNote(text, heading=[f"Meeting of {day}", heading], layout={"form": "item"})
        for heading, texts in sections.items()
        for text in texts
    ]
    saved = save(project, person, *notes, source=f"{day}.md")
    run_jobs("read_notes")
    return saved


def entry_texts(response):
    rows = re.findall(r'<li class="entry.*?<p class="text" dir="auto">(.*?)</p>', response.text, re.S)
    return [html.unescape(row) for row in rows]
