"""Every room's page, Home and the inbox, at two sizes.

Each project has its own member, held notes, a snapshot, a pending handbook and an artifact, and its notes have changed
since. A page is timed in-process, with the fragments of its own that load at once; the two sizes take turns. What the
frame loads beside every page has rows of its own, since it would flatter the ratios. The search model is off, and a
note's related notes are left out: they are a search, which has its own benchmark.
"""

import argparse
import html
import logging
import re
from datetime import date, timedelta
from functools import partial

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.corpus import NOTES_PER_SOURCE, synthetic_action, synthetic_notes
from benchmarks.measure import WARM_UP, print_table, side_by_side
from benchmarks.projects import fill_project
from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.jobs.runner import run_job
from loomworks.teams.creation import create_engagement, create_person
from rooms.manifestation.actions import request_manifestation
from rooms.manifestation.models import Manifestation
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.decisions import add_and_save, commit_notes, retract_note
from rooms.memory.models import How
from rooms.memory.selectors import held_versions, standing_versions, tally_of
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.models import Render
from rooms.shaping.actions import request_shape
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.models import Shape

HELD_NOTES = 200
CHANGED_NOTES = 60
NOTES_PER_ACTION = 8
LOADED_AT_ONCE = re.compile(r'<[^>]*\bhx-get="([^"]+)"[^>]*\bhx-trigger="load\b')


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs=2, default=[1_000, 100_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--artifact", choices=list(BUILT_IN), default="one_pager", help="the type that is rendered")
    parser.add_argument("--only", default="", help="time only the pages whose name contains this")
    parser.add_argument("--queries", action="store_true", help="also print each page's slowest query at the large size")


def run(args: argparse.Namespace) -> None:
    settings.EMBEDDING_MODEL = "off"
    settings.ALLOWED_HOSTS = ["testserver"]
    logging.getLogger("loomworks.request").setLevel(logging.WARNING)
    visits = []
    for size in args.sizes:
        engagement, person = _project(size, args.artifact)
        client = Client()
        client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")
        visits.append((client, _pages(engagement)))
    rows, slowest = [], []
    for name in (name for name in visits[0][1] if args.only.casefold() in name.casefold()):
        calls = {
            label: partial(_open, client, pages[name])
            for label, (client, pages) in zip(("small", "large"), visits, strict=True)
        }
        small, large = side_by_side(calls, range(WARM_UP + args.rounds)).values()
        with CaptureQueriesContext(connection) as queries:
            calls["large"](0)
        rows.append([name, small.median, large.median, f"{large.median / small.median:.2f}", len(queries)])
        slowest.append((name, max(queries, key=lambda query: float(query["time"]))))
    print_table(["Page", *(f"{size:,} notes (ms)" for size in args.sizes), "Ratio", "Queries"], rows)
    for name, query in slowest if args.queries else []:
        print(f"\n{name}, {query['time']} s: {query['sql']}")


def _open(client: Client, path: str, _round: int) -> None:
    page = _fetch(client, path)
    for fragment in LOADED_AT_ONCE.findall(page.partition("<main")[2].partition("</main>")[0]):
        if not fragment.endswith("/related"):
            _fetch(client, html.unescape(fragment), **{"HX-Request": "true"})


def _fetch(client: Client, path: str, **headers: str) -> str:
    response = client.get(path, headers=headers)
    if response.status_code != 200:
        raise SystemExit(f"{path} gave {response.status_code}.")
    return response.content.decode()


def _pages(engagement: Engagement) -> dict[str, str]:
    def url(name: str, *more: object) -> str:
        return reverse(name, args=[engagement.id, *more])

    note, held = standing_versions(engagement)[0], held_versions(engagement)[0]
    drafts = Shape.objects.filter(engagement=engagement)
    memory = url("memory:room")
    return {
        "Home": reverse("home:page"),
        "Inbox": reverse("inbox:list"),
        "The inbox's badge": reverse("inbox:badge"),
        "The Companion's panel": f"{reverse('companion:panel')}?engagement={engagement.id}",
        "Library": reverse("rendering:library"),
        "Memory": memory,
        **{f"Memory, {tab}": f"{memory}?show={tab}" for tab in ("saved", "corrections", "sources", "changes")},
        "Memory, as of a position": f"{memory}?as_of={engagement.position // 2}",
        **{f"Registers, {kind}s": url(f"registers:{kind}") for kind in ("decision", "action")},
        **{f"Registers, {show} actions": f"{url('registers:action')}?show={show}" for show in ("overdue", "done")},
        "Registers, actions by owner": f"{url('registers:action')}?by=owner",
        "Registers, a search": f"{url('registers:decision')}?q=boiler",
        "A note": url("memory:note", note.assertion_id),
        "A source under review": url("memory:source", held.assertion.source_id),
        "Manifestation": url("manifestation:room"),
        "A snapshot": url("manifestation:detail", Manifestation.objects.get(engagement=engagement).id),
        "Shaping": url("shaping:room"),
        "A draft handbook": url("shaping:shape", drafts.get(state="pending_confirmation").id),
        "Rendering": url("rendering:room"),
        "An artifact": url("rendering:artifact", Render.objects.get(engagement=engagement).id),
    }


def _project(size: int, artifact: str) -> tuple[Engagement, Person]:
    """In a folder kept with `--data`, it is filled only once."""
    name = f"pages-{size}-{artifact}"
    person = Person.objects.filter(username=name).first() or create_person(username=name)
    actor = as_person(person, Channel.COMMAND)
    engagement = Engagement.objects.filter(name=name).first() or create_engagement(name=name, actor=actor)
    if not tally_of(engagement).held:
        fill_project(engagement, actor, up_to=size - size // NOTES_PER_ACTION, embed=False)
        add_old_actions(engagement, actor, size // NOTES_PER_ACTION)
        _make_documents(engagement, actor, artifact)
        _move_on(engagement, actor, size)
        work(engagement, "read_notes")
    return Engagement.objects.get(id=engagement.id), person


def add_old_actions(engagement: Engagement, actor: ActorRef, count: int) -> None:
    """Every other one is ticked, and the rest are overdue."""
    for start in range(0, count, NOTES_PER_SOURCE):
        heading = [f"Meeting of {date(2015, 1, 1) + timedelta(weeks=start // NOTES_PER_SOURCE)}", "Actions"]
        notes = [
            NewNote(f"{'☐☒'[n % 2]} {synthetic_action(n)}", heading=heading, layout={"form": "item"})
            for n in range(start, min(start + NOTES_PER_SOURCE, count))
        ]
        held = add_notes(engagement=engagement, actor=actor, notes=notes, how=How.API, source=heading[0])
        commit_notes(engagement=engagement, actor=actor, items=[(each.assertion_id, each.number) for each in held])


def _make_documents(engagement: Engagement, actor: ActorRef, artifact: str) -> None:
    request_manifestation(engagement=engagement, actor=actor)
    work(engagement, "derive_manifestation")
    shape = request_shape(engagement=engagement, actor=actor, shape_type=artifact)
    work(engagement, "produce_shape")
    confirm_and_render(engagement=engagement, actor=actor, shape_id=shape.id, version=1, rationale="For measuring.")
    work(engagement, "produce_render")
    request_shape(engagement=engagement, actor=actor, shape_type="handbook")
    work(engagement, "produce_shape")


def _move_on(engagement: Engagement, actor: ActorRef, size: int) -> None:
    fresh = [
        NewNote(note.content, heading=note.heading) for note in synthetic_notes(CHANGED_NOTES + HELD_NOTES, start=size)
    ]
    for old, new in zip(list(standing_versions(engagement)[:CHANGED_NOTES]), fresh, strict=False):
        retract_note(
            engagement=engagement, actor=actor, assertion_id=old.assertion_id, version=1, rationale="Outdated."
        )
        add_and_save(engagement=engagement, actor=actor, content=new.content, how=How.TYPED)
    add_notes(engagement=engagement, actor=actor, notes=fresh[CHANGED_NOTES:], how=How.API, source="Waiting")


def work(engagement: Engagement, kind: str) -> None:
    jobs = Job.objects.filter(engagement=engagement, kind=kind)
    while job := jobs.filter(state=Job.State.QUEUED).first():  # A long job queues its own next turn.
        run_job(job.id)
    if unfinished := jobs.exclude(state=Job.State.DONE).first():
        raise SystemExit(f"{unfinished.label} did not finish. {unfinished.error}")
