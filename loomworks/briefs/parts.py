"""The five parts of a brief, in the order in which they are asked for."""

from dataclasses import dataclass

MAX_PART_LENGTH = 5_000


@dataclass(frozen=True)
class Part:
    name: str
    label: str
    question: str
    example: str
    why: str


PARTS = {
    part.name: part
    for part in (
        Part(
            name="purpose",
            label="Purpose",
            question="What is this project for?",
            example="Move the workshop to the harbour unit without missing an order.",
            why="It tells everyone which notes belong here.",
        ),
        Part(
            name="audience",
            label="Audience",
            question="Who will read what it produces?",
            example="The workshop staff, and the landlord’s surveyor.",
            why="Drafts are arranged for a reader.",
        ),
        Part(
            name="voice",
            label="Voice",
            question="How should its documents sound?",
            example="Plain and direct, with no jargon.",
            why="It sets the tone of drafts.",
        ),
        Part(
            name="constraints",
            label="Constraints",
            question="What limits must it respect, such as dates, money or rules?",
            example="Out of the old unit by 30 June, for under £40,000.",
            why="Limits that are not written down get broken.",
        ),
        Part(
            name="success",
            label="Success",
            question="How will you know that it has succeeded?",
            example="Every machine is running by 7 July, and no order ships late.",
            why="It says when the work is done.",
        ),
    )
}
