"""Made-up project notes and questions about them. The same number always gives the same note."""
# ruff: noqa: SIM905

import random
from collections.abc import Iterator
from dataclasses import dataclass

NOTES_PER_SOURCE = 200
NOTES_PER_SECTION = 10

_PEOPLE = (
    "Ana Bruno Chen Dara Emeka Farah Goran Hana Ivo Jun Kira Luis Mina Noor Omar Priya Rosa Sven Tariq Uma".split()
)
_MONTHS = "January February March April May June July August September October November December".split()
_SYLLABLES = "ba bel cor dan el fen gar hol ir jas kel lor mar nor os pel quin ros sal tor ul ven wick yar".split()
_TOPICS = {
    "Venue": "stage, roof, car park, loading dock, fire exit, seating plan, cloakroom, ticket booth",
    "Finance": "invoice, deposit, grant, payroll, audit, insurance policy, refund, purchase order",
    "Equipment": "boiler, generator, projector, forklift, pump, mixing desk, freezer, scaffold",
    "Software": "database, backup, login page, firewall, release, dashboard, mobile app, mail server",
    "Catering": "menu, coffee bar, allergy list, kitchen, water supply, wine order, bakery run, buffet",
    "Travel": "shuttle, ferry, hotel block, visa letter, freight, courier, night train, taxi account",
    "Legal": "contract, licence, permit, waiver, trademark, lease, privacy notice, safety report",
    "Publicity": "poster, press release, newsletter, radio spot, banner, interview, website, photo shoot",
}
_FACTS = [
    ("{person} approved the {thing} for {site} on {day}.", "When did {person} approve the {thing} for {site}?"),
    ("The {thing} at {site} costs {amount} euros, paid in two parts.", "How much is the {thing} at {site}?"),
    ("The reference for the {site} {thing} is {code}.", "What is {code}?"),
    ("{person} is responsible for the {thing} at {site}.", "Who looks after the {site} {thing}?"),
    ("The {thing} for {site} must be inspected before {day}.", "What needs inspecting at {site} before {day}?"),
    (
        "We decided to replace the {thing} at {site}, because it failed twice.",
        "Why are we replacing the {thing} at {site}?",
    ),
    ("{firm} will deliver the {thing} to {site} by {day}.", "Which supplier delivers the {thing} to {site}?"),
    ("{person} reported that the {site} {thing} is running late.", "Is the {thing} at {site} delayed?"),
]
_ASIDES = [
    "{other} will check with {firm} next week.",
    "This was agreed at the weekly meeting, and {other} took the minutes.",
    "Any change should be sent to {other} in writing.",
    "The earlier quote from {firm} was too high.",
    "Nobody objected, although {other} asked for a second opinion.",
    "It does not affect the {second}.",
    "A copy is filed with the {second} papers.",
    "If the weather turns, the {second} takes priority.",
]


@dataclass(frozen=True)
class SyntheticNote:
    content: str
    heading: list[str]
    source: str
    question: str


def synthetic_note(number: int) -> SyntheticNote:
    topic = random.Random(number // NOTES_PER_SECTION).choice(list(_TOPICS))
    chance = random.Random(f"note {number}")
    thing, second = chance.sample(_TOPICS[topic].split(", "), 2)
    person, other = chance.sample(_PEOPLE, 2)
    site, firm = ("".join(chance.choices(_SYLLABLES, k=3)).title() for _ in range(2))
    words = {
        "thing": thing,
        "second": second,
        "person": person,
        "other": other,
        "site": site,
        "firm": f"{firm} Ltd",
        "day": f"{chance.randint(1, 28)} {chance.choice(_MONTHS)} {chance.randint(2024, 2027)}",
        "amount": chance.randint(2, 9_000) * 10,
        "code": f"{chance.choice('ABCDEFGHKLMNPRSTVWXZ')}-{chance.randint(1_000, 99_999)}",
    }
    fact, question = chance.choice(_FACTS)
    content = " ".join([fact, *chance.sample(_ASIDES, chance.choice((0, 1, 1, 2, 3)))]).format(**words)
    return SyntheticNote(content, [topic], f"Minutes {number // NOTES_PER_SOURCE + 1}", question.format(**words))


def synthetic_action(number: int) -> str:
    chance = random.Random(f"action {number}")
    thing = chance.choice(chance.choice(list(_TOPICS.values())).split(", "))
    site = "".join(chance.choices(_SYLLABLES, k=3)).title()
    return f"{chance.choice(_PEOPLE)} to check the {site} {thing} (job W-{number + 1000}) by Friday."


def synthetic_notes(count: int, *, start: int = 0) -> Iterator[SyntheticNote]:
    return map(synthetic_note, range(start, start + count))


def sample_notes(count: int, *, among: int) -> list[SyntheticNote]:
    """Notes from all over a project of that size, for their questions."""
    return [synthetic_note(number) for number in random.Random(among).choices(range(among), k=count)]
