"""Home, its API route, the digest, the calendar feed and the inbox's badge, at two sizes.

Half of each project's notes are saved, by a colleague, since the reader was last here: an eighth of those are actions
from old minutes, and one in twenty of the actions is the reader's. The other half are held, in files of 200. Last
week's minutes are the same at both sizes. The search model is off.
"""

import argparse
import logging
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from benchmarks.corpus import NOTES_PER_SOURCE, synthetic_notes
from benchmarks.measure import WARM_UP, print_table, side_by_side
from benchmarks.pages import NOTES_PER_ACTION, add_old_actions, work
from benchmarks.projects import fill_project
from delegation.digest.actions import renew_feed
from delegation.home.models import Visit
from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.accounts.tokens import issue_personal_token
from loomworks.engagements.models import Designation, Engagement
from loomworks.teams.creation import create_engagement, create_person, start_membership
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.decisions import commit_notes
from rooms.memory.models import How
from rooms.memory.uploads.actions import upload_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs=2, default=[1_000, 100_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--queries", action="store_true", help="also print each one's slowest query at the large size")


def run(args: argparse.Namespace) -> None:
    settings.EMBEDDING_MODEL = "off"
    settings.ALLOWED_HOSTS = ["testserver"]
    logging.getLogger("loomworks.request").setLevel(logging.WARNING)
    small, large = (_requests(_reader(size)) for size in args.sizes)
    rows, slowest = [], []
    for name in small:
        calls = {"small": partial(_open, *small[name]), "large": partial(_open, *large[name])}
        few, many = side_by_side(calls, range(WARM_UP + args.rounds)).values()
        with CaptureQueriesContext(connection) as queries:
            calls["large"](0)
        rows.append([name, few.median, many.median, f"{many.median / few.median:.2f}", len(queries)])
        slowest.append((name, max(queries, key=lambda query: float(query["time"]))))
    print_table(["", *(f"{size:,} notes (ms)" for size in args.sizes), "Ratio", "Queries"], rows)
    for name, query in slowest if args.queries else []:
        print(f"\n{name}, {query['time']} s: {query['sql']}")


def _open(client: Client, path: str, _round: int) -> None:
    if (status := client.get(path).status_code) != 200:
        raise SystemExit(f"{path} gave {status}.")


def _requests(reader: Person) -> dict[str, tuple[Client, str]]:
    Visit.objects.filter(person=reader).delete()
    page = Client()
    page.force_login(reader, backend="django.contrib.auth.backends.ModelBackend")
    _, token = issue_personal_token(person=reader, name="Benchmark", can_decide=False)
    return {
        "Home": (page, reverse("home:page")),
        "Home, by API": (Client(headers={"Authorization": f"Bearer {token}"}), "/api/v1/me/home"),
        "A digest": (page, reverse("digest:preview")),
        "The calendar feed": (
            Client(),
            reverse("digest:feed", args=[renew_feed(actor=as_person(reader, Channel.PAGE))]),
        ),
        "The inbox's badge": (page, reverse("inbox:badge")),
    }


def _reader(size: int) -> Person:
    """In a folder kept with `--data`, their project is filled only once."""
    if reader := Person.objects.filter(username=f"reader-{size}").first():
        return reader
    reader = create_person(username=f"reader-{size}", display_name="Ana")
    actor = as_person(create_person(username=f"colleague-{size}"), Channel.COMMAND)
    project = create_engagement(name=f"Home, {size} notes", actor=actor)
    with transaction.atomic():
        joining = as_person(reader, Channel.COMMAND)
        start_membership(engagement=project, person=reader, designation=Designation.CONTRIBUTOR, actor=joining)
    half = size // 2
    fill_project(project, actor, up_to=half - half // NOTES_PER_ACTION, embed=False)
    add_old_actions(project, actor, half // NOTES_PER_ACTION)
    _hold_files(project, actor, half)
    _add_last_week(project, actor)
    work(project, "read_notes")
    return reader


def _hold_files(project: Engagement, actor: ActorRef, count: int) -> None:
    """Each is a one-line upload that is then filled directly, which is quicker than reading it."""
    for start in range(0, count, NOTES_PER_SOURCE):
        name = f"file-{start}.txt"
        upload_file(engagement=project, actor=actor, file=ContentFile(f"This is file {start}.".encode(), name=name))
        work(project, "read_upload")
        notes = [NewNote(note.content) for note in synthetic_notes(NOTES_PER_SOURCE - 1, start=count + start)]
        add_notes(engagement=project, actor=actor, notes=notes, how=How.UPLOADED, source=name)


def _add_last_week(project: Engagement, actor: ActorRef) -> None:
    meeting = f"Meeting of {timezone.localdate() - timedelta(days=7)}"
    notes = [
        NewNote(words.format(thing), heading=[meeting, heading], layout={"form": "item"})
        for heading, words in {"Decisions": "We agreed to buy a {}.", "Actions": "Ana to order a {} by Friday."}.items()
        for thing in ("tent", "kettle", "ladder", "banner", "bench")
    ]
    held = add_notes(engagement=project, actor=actor, notes=notes, how=How.API, source=meeting)
    commit_notes(engagement=project, actor=actor, items=[(each.assertion_id, each.number) for each in held])
