"""A keyless turn of the Companion, in a short conversation and in a long one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from datetime import timedelta
from uuid import uuid4

from benchmarks.measure import print_table, side_by_side
from benchmarks.projects import fill_project
from companion.classifier.local import warm_up
from companion.intents import Intent
from companion.models import Turn
from companion.turns import take_turn
from loomworks.accounts.actors import Channel, as_person
from loomworks.inference.local import EMBEDDER, fetch
from loomworks.teams.creation import create_engagement, create_person

NOTES = 200
# In this order, so that the first two look back through a conversation that has nothing for them to find.
MESSAGES = {
    "Nothing to save": "Save that",
    "Nothing to explain": "Where is that from?",
    "Hold a note": "The delivery of crate {n} is on Friday.",
    "Ask a question": "When is delivery {n} due?",
    "Small talk": "Good morning!",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 10_000], help="earlier turns")
    parser.add_argument("--repeats", type=int, default=40)


def run(args: Namespace) -> None:
    fetch(EMBEDDER)
    warm_up()
    speakers = {str(size): _speaker(size) for size in args.sizes}
    rows = []
    for name, message in MESSAGES.items():
        timings = side_by_side(speakers, [message.format(n=n) for n in range(args.repeats)])
        shortest = timings[str(min(args.sizes))].median
        rows += [[name, int(size), t.median, t.p95, f"{t.median / shortest:.2f}"] for size, t in timings.items()]
    print_table(("Turn", "Earlier turns", "Median ms", "p95 ms", "× shortest"), rows)


def _speaker(earlier_turns: int) -> Callable[[str], Turn]:
    actor = as_person(create_person(username=f"speaker-{uuid4().hex[:8]}"), Channel.API)
    project = create_engagement(name="Turns", actor=actor)
    fill_project(project, actor, up_to=NOTES, embed=True)
    first = take_turn(actor=actor, message="Hello", engagement_id=project.id, intent_hint=Intent.GENERAL_CONVERSATION)
    columns = Turn.objects.values().get(id=first.id)
    Turn.objects.bulk_create(
        Turn(**{**columns, "id": uuid4(), "created_at": first.created_at - timedelta(seconds=n)})
        for n in range(1, earlier_turns)
    )
    return lambda message: take_turn(actor=actor, message=message, engagement_id=project.id)
