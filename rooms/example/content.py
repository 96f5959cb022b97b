"""The example project's words. They are model-written, and its people and places are invented."""

from datetime import date, timedelta
from typing import NamedTuple

NAME = "Harbour Festival (example)"
BRIEF = {
    "purpose": "Run a two-day music festival on the quay, and keep what the committee decides in one place.",
    "audience": "Volunteers who join in the last month and know nothing yet.",
    "voice": "Friendly and brief, with no jargon.",
    "constraints": "Spending must not exceed £40,000.",
    "success": "3,000 tickets are sold, and the harbour master invites us back.",
}

CORRECTED = ("Gates open at 11:00 on both days.", "Gates open at noon on both days.")
WITHDRAWN = ("The last ferry to the mainland leaves at 23:15.", "That was last summer's timetable.")

_FIRST = f"""
## The event

The Harbour Festival is two days of music and food on the North Quay, run by volunteers.

{CORRECTED[0]}

The quay holds 1,800 people at a time.

## Money

The budget is £38,000, of which £12,000 is for sound and lighting.

The committee agreed to give any surplus to the lifeboat station.

## Fireworks

Tomas proposed fireworks from the breakwater, to close Sunday night.

The committee deferred the fireworks, because the harbour master has not been asked.

## Actions

- [x] Tomas Reed to ask the harbour master about the fireworks
- [x] Ines Okafor to get three quotes for the sound system
"""

_SECOND = f"""
## Sound

We decided to hire Brightwater Audio, because they have worked on the quay before.

The main stage faces north, so that sound carries over the water and away from the houses.

## Fireworks

The harbour master wrote that terns nest on the breakwater all summer.

The committee rejected the fireworks, because they would drive the terns off their nests.

## Getting there

{WITHDRAWN[0]}

## Actions

- [ ] Tomas Reed to sign the contract with Brightwater Audio by {{in_two_weeks}}
- [ ] Ines Okafor to recruit forty stewards
"""

_THIRD = """
## Tickets

The committee agreed to charge £18 for a day ticket, and to let children under 12 in free.

## Fireworks

The committee approved a lantern parade in place of the fireworks.

## Safety

Every steward must wear a yellow vest and carry a radio.

Lost children must be taken to the first-aid tent, beside the old customs house.

If the wind passes 40 mph, the stage must close.

## Risks

- A spring tide could flood the lower car park on Sunday.

## Open questions

- Who pays for the extra ferry?

## Actions

- [ ] Ines Okafor to recruit forty stewards
- [ ] {you} to send the site plan to the council by {in_six_weeks}
"""

# Left for the person to review. Its first note contradicts a saved one.
_LATEST = """
## The event

The quay holds 1,500 people at a time.

## Food

The committee agreed that stalls will use compostable plates, because the quay has no washing-up water.

## Decisions

- The lantern parade starts from the customs house at dusk.

## Actions

- [ ] Tomas Reed to order 200 paper lanterns by {in_two_weeks}
- [ ] {you} to book the first-aid crew by {in_six_weeks}

## Risks

None.
"""


class Minutes(NamedTuple):
    name: str
    text: str


def minutes(*, today: date, you: str) -> list[Minutes]:
    """Four meetings, oldest first. They are dated back from today, so that one action is late and others are not."""
    meetings = ((85, _FIRST), (57, _SECOND), (29, _THIRD), (1, _LATEST))
    return [_minutes(today - timedelta(days=ago), text, you) for ago, text in meetings]


def _minutes(day: date, text: str, you: str) -> Minutes:
    def written(weeks_later: int) -> str:
        later = day + timedelta(weeks=weeks_later)
        return f"{later.day} {later:%B %Y}"

    body = text.format(you=you, in_two_weeks=written(2), in_six_weeks=written(6))
    return Minutes(f"minutes-{day.isoformat()}.md", f"# Festival committee, {written(0)}\n{body}")
