"""Reads the source for every place that makes an actor."""

import ast
from pathlib import Path
from uuid import uuid4

import pytest
from django.db import IntegrityError, transaction

from delegation.baselines import SYSTEM_WRITERS, UNSESSIONED_SITES
from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind, ActorRef, Channel
from loomworks.record.models import Event

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("companion", "delegation", "rooms", "loomworks")
SENTINEL = "UNSESSIONED_ACTION_ID"
HOME_OF_SENTINEL = ActorRef.__module__
READS = {"filter", "exclude", "Q"}


class Sites(ast.NodeVisitor):
    def __init__(self, module, source):
        self.path, self.aliases = [module], {}
        self.unsessioned, self.system, self.faults = set(), set(), []
        self.visit(ast.parse(source))

    @property
    def here(self):
        return ".".join(self.path)

    def name_of(self, node):
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        return self.aliases.get(name, name)

    def visit_alias(self, node):
        self.aliases[node.asname or node.name] = node.name

    def visit_Assign(self, node):
        if self.name_of(node.value) == SENTINEL:
            self.unsessioned.add(self.here)
        self.generic_visit(node)

    def visit_FunctionDef(self, node):
        self.path.append(node.name)
        self.generic_visit(node)
        self.path.pop()

    visit_AsyncFunctionDef = visit_ClassDef = visit_FunctionDef

    def visit_Constant(self, node):
        spells_it = isinstance(node.value, str) and UNSESSIONED_ACTION_ID.hex in node.value.replace("-", "")
        if spells_it and self.here != HOME_OF_SENTINEL:
            self.faults.append(f"{self.here} spells out the sentinel's value")

    def visit_Call(self, node):
        called, given = self.name_of(node.func), {word.arg: word.value for word in node.keywords}
        session = given.get("session_id")
        if session and called not in READS and SENTINEL in map(self.name_of, ast.walk(session)):
            self.unsessioned.add(self.here)
        kind = self.name_of(given.get("kind"))
        if kind == ActorKind.SYSTEM.name and called not in READS:
            self.system.add(self.here)
        if called == ActorRef.__name__:
            if kind not in ActorKind.names:
                self.faults.append(f"{self.here} makes an actor whose kind cannot be read from the source")
            elif kind == ActorKind.AGENT.name and (session is None or isinstance(session, ast.Constant)):
                self.faults.append(f"{self.here} makes an agent with no session")
        self.generic_visit(node)


@pytest.fixture(scope="module")
def source():
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py") if "migrations" not in file.parts]
    return [Sites(".".join(file.relative_to(ROOT).with_suffix("").parts), file.read_text("utf-8")) for file in files]


def test_the_sentinel_is_written_at_the_listed_sites_and_no_others(source):
    assert set().union(*(each.unsessioned for each in source)) == set().union(*UNSESSIONED_SITES.values())


def test_only_the_listed_writers_act_as_the_system(source):
    assert set().union(*(each.system for each in source)) == SYSTEM_WRITERS


def test_every_agent_is_given_a_session(source):
    assert [fault for each in source for fault in each.faults] == []


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        (f"def f(): ActorRef(kind=ActorKind.AGENT, session_id={SENTINEL})", "unsessioned"),
        (f"from a import {SENTINEL} as U, ActorRef as A\nA(kind=ActorKind.AGENT, session_id=s or U)", "unsessioned"),
        (f"replace(actor, session_id=actors.{SENTINEL})", "unsessioned"),
        (f"session = {SENTINEL}", "unsessioned"),
        ("ActorRef(kind=ActorKind.SYSTEM)", "system"),
        ("ActorRef(kind=ActorKind.AGENT)", "faults"),
        ("ActorRef(kind=ActorKind.AGENT, session_id=None)", "faults"),
        ("ActorRef(kind=chosen)", "faults"),
        (f"UUID('{UNSESSIONED_ACTION_ID}')", "faults"),
    ],
)
def test_the_scan_finds_what_it_looks_for(code, finding):
    assert getattr(Sites("example", code), finding)


def test_an_agent_with_no_session_is_refused_by_the_code_and_by_the_database(project, olga):
    with pytest.raises(ValueError, match="session"):
        ActorRef(kind=ActorKind.AGENT, id=uuid4(), channel=Channel.API, person=olga)
    event = Event.objects.filter(engagement=project).first()
    event.id, event.position, event.actor_kind = uuid4(), 999, ActorKind.AGENT
    with pytest.raises(IntegrityError, match="agent_event_has_session"), transaction.atomic():
        Event.objects.bulk_create([event])
