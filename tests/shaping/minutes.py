"""Minutes, put through the real readers, and a draft's sections."""

from rooms.shaping.selectors import blocks_of
from tests.uploads.steps import save_all, upload

MINUTES = {
    "2024-01-10": """
- The committee discussed RFC 12 and decided to defer it, because the survey was late.
- The committee decided to repaint the hall in green.
- The caretaker showed members round the cellar.

## Actions

- Ben to send the roof quotes by 20 January 2024.
""",
    "2024-02-14": """
- The committee discussed RFC 12.
- The committee discussed RFC 120 and its lighting plan.

## Actions

- Ana to book the band by 30 June 2024.
""",
    "2024-04-10": """
- The committee discussed RFC 12 at length. It was decided to accept the RFC.
- The committee decided to defer the choice of a caterer.

## Open questions

- Who keeps the spare key?
""",
}


def minutes(project, person, days=MINUTES):
    for day, text in days.items():
        upload(project, person, f"{day}.md", f"# Minutes of {day}\n{text}".encode())
    save_all(project, person)


def sections(shape):
    found, own = {}, []
    for block in blocks_of(shape):
        if block.kind == "heading":
            own = found.setdefault(block.text.lstrip("0123456789. "), [])
        else:
            own.append(" | ".join(block.cells) or block.text)
    return found
