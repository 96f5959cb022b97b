"""The example project's words. They are model-written, and its people and places are invented."""

from rooms.memory.actions import NewNote
from rooms.memory.models import Force

NAME = "Harbour Festival (example)"
SOURCE = "Planning meeting"
BRIEF = {
    "purpose": "Run a two-day music festival on the quay, and keep what the committee decides in one place.",
    "audience": "Volunteers who join in the last month and know nothing yet.",
    "voice": "Friendly and brief, with no jargon.",
    "constraints": "Spending must not exceed £40,000.",
    "success": "3,000 tickets are sold, and the harbour master invites us back.",
}

CORRECTED = ("Gates open at 11:00 on both days.", "Gates open at noon on both days.")
WITHDRAWN = ("A fireworks display closes Sunday night.", "The harbour master refused it: terns nest on the breakwater.")

_SAVED: dict[str, tuple[tuple[str, str], ...]] = {
    "The event": (
        ("The Harbour Festival is two days of music and food on the North Quay, run by volunteers.", ""),
        ("The festival takes place on 12 and 13 June.", ""),
        (CORRECTED[0], ""),
        (WITHDRAWN[0], ""),
    ),
    "The site": (
        ("The main stage faces north, so that sound carries over the water and away from the houses.", ""),
        ("The quay holds 1,800 people at a time.", ""),
        ("The lifeboat slipway must be kept clear at all times.", Force.REQUIRED),
        ("We decided to hire Brightwater Audio, because they have worked on the quay before.", ""),
    ),
    "Volunteers": (
        ("Ines Okafor leads the stewards, and Tomas Reed looks after the bands.", ""),
        ("Every steward must wear a yellow vest and carry a radio.", Force.REQUIRED),
        ("A shift should last no longer than four hours.", Force.RECOMMENDED),
        ("Volunteers may bring one guest for free.", Force.OPTIONAL),
    ),
    "Money": (
        ("The budget is £38,000, of which £12,000 is for sound and lighting.", ""),
        ("A day ticket costs £18, and children under 12 come free.", ""),
        ("Any surplus goes to the lifeboat station.", ""),
    ),
    "Safety": (
        ("The first-aid tent is beside the old customs house.", ""),
        ("Lost children must be taken to the first-aid tent.", Force.REQUIRED),
        ("If the wind passes 40 mph, the stage must close.", Force.REQUIRED),
    ),
}
SAVED = [
    NewNote(text, force or Force.INFORMATIVE, heading=[heading])
    for heading, notes in _SAVED.items()
    for text, force in notes
]

# Left for the person to decide. The first contradicts a saved note.
HELD = [
    NewNote("The quay holds 1,500 people at a time."),
    NewNote("The last ferry to the mainland leaves at 23:15."),
    NewNote("Food stalls should use compostable plates.", Force.RECOMMENDED),
]
