"""After a drill: is everything that was acknowledged there, exactly once?"""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from benchmarks.drills.server import api_path, wait_for
from benchmarks.drills.stack import Stack
from benchmarks.drills.traffic import DECIDED, PARAGRAPHS_PER_FILE, Traffic


def jobs_in(traffic: Traffic, *states: str) -> list[tuple[str, Any]]:
    return [
        (project, job)
        for project in (traffic.notes_project, traffic.documents_project, traffic.synced.project)
        for job in traffic.doors[0].every(api_path(project, "/jobs?limit=1000"))
        if job["state"] in states
    ]


def settle(traffic: Traffic) -> Counter[str]:
    """Wait for the work to end, pressing Retry once on what failed, as a person would. Gives the reasons shown."""
    wait_for("end of the work", lambda: not jobs_in(traffic, "queued", "running"), 300)
    failed = jobs_in(traffic, "failed")
    for project, job in failed:
        traffic.doors[0].call(api_path(project, f"/jobs/{job['id']}/retry"), {})
    wait_for("end of the retried work", lambda: not jobs_in(traffic, "queued", "running"), 300)
    return Counter(job["error"] for _, job in failed) + Counter(_settle_checks(traffic))


def _settle_checks(traffic: Traffic) -> Iterator[str]:
    """Their jobs are in no list, and have no Retry: a person whose check has failed asks again."""

    def ended(id: str) -> Any:
        return traffic.doors[0].settled(api_path(traffic.documents_project, f"/checks/{id}"), "done", "failed")

    for check in [each for each in map(ended, traffic.checks) if each["state"] == "failed"]:
        traffic.checks.remove(check["id"])
        traffic.check_text(traffic.doors[0], 0)
        list(map(ended, traffic.checks))
        yield check["error"]


def audit(stack: Stack, traffic: Traffic) -> Iterator[str]:
    yield from _note_problems(traffic)
    yield from _render_problems(traffic)
    yield from _check_problems(traffic)
    yield from _erasure_problems(traffic)
    yield from traffic.synced.problems(traffic.doors[0])
    for _, job in jobs_in(traffic, "failed"):
        yield f"job {job['kind']} failed again: {job['error']}"
    search = api_path(traffic.notes_project, "/search?q=stall")
    try:
        wait_for("complete index", lambda: traffic.doors[0].call(search)["pending"] == 0)
        stack.servers[0].manage("verify")
    except (TimeoutError, RuntimeError) as error:
        yield str(error)
    yield from _register_problems(traffic)


def _note_problems(traffic: Traffic) -> Iterator[str]:
    client, project = traffic.doors[0], traffic.notes_project
    lists = (
        client.every(api_path(project, f"/assertions?limit=1000&state={state}")) for state in ("held", "committed")
    )
    notes = {note["id"]: note for listed in lists for note in listed}
    for id, content in traffic.held.items():
        if notes.get(id, {}).get("content") != content:
            yield f"note {id} was acknowledged and is lost"
        elif id in traffic.saved and notes[id]["state"] != "committed":
            yield f"the commit of note {id} was acknowledged and is lost"
    per_source = Counter(note["source_id"] for note in notes.values())
    uploads = {upload["id"]: upload for upload in client.every(api_path(project, "/uploads?limit=1000"))}
    for id in traffic.uploads:
        if id not in uploads or per_source[uploads[id]["source_id"]] != PARAGRAPHS_PER_FILE:
            yield f"upload {id} did not become exactly {PARAGRAPHS_PER_FILE} notes"


def _register_problems(traffic: Traffic) -> Iterator[str]:
    entries = traffic.doors[0].every(api_path(traffic.notes_project, "/register?kind=decision&limit=1000"))
    listed = Counter(entry["note_id"] for entry in entries)
    for id in traffic.saved:
        if listed[id] != 1:
            yield f"note {id} says '{DECIDED}', and is {listed[id]} times among the decisions"


def _check_problems(traffic: Traffic) -> Iterator[str]:
    for id in traffic.checks:
        check = traffic.doors[0].call(api_path(traffic.documents_project, f"/checks/{id}"))
        if (check["state"], len(check["sentences"])) != ("done", check["total"]):
            yield f"check {id} is {check['state']}, with {len(check['sentences'])} of {check['total']} sentences"


def _erasure_problems(traffic: Traffic) -> Iterator[str]:
    client, project = traffic.doors[0], traffic.notes_project
    status, exported = client.send(api_path(project, "/export"))
    if status != 200:
        yield f"the archive gave {status}"
        return
    with ZipFile(BytesIO(exported)) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    for id, secret in traffic.erased.items():
        if secret.encode() in everything:
            yield f"the erasure of note {id} was acknowledged, and its secret is still in the archive"


def _render_problems(traffic: Traffic) -> Iterator[str]:
    client, project = traffic.doors[-1], traffic.documents_project
    shapes = client.every(api_path(project, "/shapes?limit=1000"))
    confirmed = {shape["id"] for shape in shapes if shape["state"] == "confirmed"}
    if not traffic.confirmed or not traffic.saved:
        yield "no confirmation or commit got through, so nothing was tested"
    for id in traffic.confirmed - confirmed:
        yield f"the confirmation of shape {id} was acknowledged and is lost"
    renders = client.every(api_path(project, "/renders?limit=1000"))
    if Counter(render["shape_id"] for render in renders) != Counter(confirmed):
        yield f"{len(confirmed)} confirmed shapes do not have one render each; there are {len(renders)}"
    for render in renders:
        status, file = client.send(api_path(project, f"/renders/{render['id']}/download/pdf"))
        if render["state"] != "produced" or status != 200 or not file.startswith(b"%PDF"):
            yield f"render {render['id']} is {render['state']}, and its PDF gave {status}"
