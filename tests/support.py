"""Small helpers that any test may import."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test import Client

from loomworks.accounts.actors import Channel, as_person
from loomworks.accounts.tokens import issue_personal_token
from loomworks.jobs.models import Job
from loomworks.jobs.runner import run_job
from loomworks.record.models import AgentIdentity, AgentSession, Event
from loomworks.record.sessions import as_agent, open_session
from loomworks.record.triggers import expected_triggers, install_triggers
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.decisions import commit_notes, retract_note, revise_and_save
from rooms.memory.models import How

PASSWORD = "correct horse battery"


def acting(person):
    return as_person(person, Channel.PAGE)


def outside_agent(project, responsible, name="scout"):
    """An agent's actor, in a session like the one that a credential mints."""
    agent = AgentIdentity.objects.create(engagement=project, role="outside", name=name)
    cause = Event.objects.filter(engagement=project).latest("position")
    basis = AgentSession.Basis.CREDENTIAL
    session = open_session(agent=agent, responsible=responsible, authorised_by=cause, basis=basis, basis_id=agent.id)
    return as_agent(session, Channel.API)


def hold(project, person, *notes, source=None):
    """Held versions, from strings or `NewNote`s."""
    notes = [NewNote(note) if isinstance(note, str) else note for note in notes]
    return add_notes(engagement=project, actor=acting(person), notes=notes, how=How.TYPED, source=source)


def save(project, person, *notes, source=None):
    items = [(version.assertion_id, version.number) for version in hold(project, person, *notes, source=source)]
    return commit_notes(engagement=project, actor=acting(person), items=items)


def correct(version, person, content):
    seen = {"assertion": version.assertion, "version": version.number}
    return revise_and_save(engagement=version.engagement, actor=acting(person), **seen, content=content, how=How.TYPED)


def withdraw(version, person):
    seen = {"assertion_id": version.assertion_id, "version": version.number}
    retract_note(engagement=version.engagement, actor=acting(person), **seen, rationale="No longer so.")


def run_jobs(*kinds):
    """Be the worker: run what is queued, and what that queues, in this thread."""
    queued = Job.objects.filter(state=Job.State.QUEUED).order_by("created_at")
    while job := (queued.filter(kind__in=kinds) if kinds else queued).first():
        run_job(job.id)


def signed_in(person):
    client = Client()
    client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")
    return client


class Api(Client):
    """Sends JSON with a bearer token. Pass `content_type=MULTIPART_CONTENT` for a file."""

    def __init__(self, token):
        super().__init__(headers={"Authorization": f"Bearer {token}"})

    def post(self, path, data=None, content_type="application/json", **more):
        return super().post(path, {} if data is None else data, content_type, **more)


def api_as(person, can_decide=True):
    return Api(issue_personal_token(person=person, name="test", can_decide=can_decide)[1])


def api_path(project, tail=""):
    return f"/api/v1/engagements/{project.id}{tail}"


def at_once(*calls):
    """Each call's result or exception, from threads released together. Needs `transactional_db`."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def drop_triggers():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        for name, (table, _) in expected_triggers().items():
            on = f' ON "{table}"' if connection.vendor == "postgresql" else ""
            cursor.execute(f'DROP TRIGGER IF EXISTS "{name}"{on}')


@contextmanager
def triggers_lifted():
    drop_triggers()
    yield
    install_triggers()


def need(found, what):
    """Skip a test whose outside part is absent. In CI nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")
    return found
