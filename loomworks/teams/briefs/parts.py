"""The five parts of a brief, in the order in which they are asked for."""

from dataclasses import dataclass

MAX_PART_LENGTH = 5_000


@dataclass(frozen=True)
class BriefPart:
    name: str
    label: str
    question: str
    example: str
    if_missing: str


PARTS = {
    part.name: part
    for part in (
        BriefPart(
            name="purpose",
            label="Purpose",
            question="What is this project for?",
            example="Move the workshop to the harbour unit without missing an order.",
            if_missing="With no purpose, it is hard to tell which notes belong here.",
        ),
        BriefPart(
            name="audience",
            label="Audience",
            question="Who will read what it produces?",
            example="The workshop staff, and the landlord’s surveyor.",
            if_missing="With no audience, a draft has no reader to be arranged for.",
        ),
        BriefPart(
            name="voice",
            label="Voice",
            question="How should its documents sound?",
            example="Plain and direct, with no jargon.",
            if_missing="With no voice, each document may sound different.",
        ),
        BriefPart(
            name="constraints",
            label="Constraints",
            question="What limits must it respect, such as dates, money or rules?",
            example="Out of the old unit by 30 June, for under £40,000.",
            if_missing="No limits are written down, so they are easy to break.",
        ),
        BriefPart(
            name="success",
            label="Success",
            question="How will you know that it has succeeded?",
            example="Every machine is running by 7 July, and no order ships late.",
            if_missing="Nothing says what success means, or when the work is done.",
        ),
    )
}
