"""No sequence of acts by any actor commits without a person, loses a version or breaks the record."""

from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from delegation.agents.authentication import authenticate_agent
from delegation.agents.decisions import issue_credential
from loomworks.accounts.actors import Channel, as_companion, as_person
from loomworks.engagements.models import Engagement
from loomworks.errors import Refusal
from loomworks.record.verification import verify_engagement
from rooms.memory import actions, decisions
from rooms.memory.models import How
from rooms.memory.moments import count_saved_between
from rooms.memory.selectors import all_versions, standing_versions
from tests.support import acting

DECIDERS = ["operator", "contributor"]
OTHERS = ["expert", "companion", "granted companion", "agent", "limited token", "outsider"]
actor_names = st.sampled_from(DECIDERS) | st.sampled_from(OTHERS)
picks = st.integers(0, 3)
# Mostly the version that the act applies to; sometimes an older one, or one that does not exist yet.
slips = st.sampled_from([0, 0, 0, 0, -1, 1])


@dataclass
class Expected:
    """What a note should be, worked out without the code under test."""

    assertion: object
    texts: list = field(default_factory=list)
    states: list = field(default_factory=list)

    def version_in(self, state):
        return self.states.index(state) + 1 if state in self.states else None

    def shift(self, old, new):
        self.states = [new if state == old else state for state in self.states]


class Lifecycle(RuleBasedStateMachine):
    def __init__(self, project, actors, reached):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.project, self.actors, self.reached = Engagement.objects.get(id=project.id), actors, reached
        self.notes, self.written, self.stood = [], 0, {}

    def attempt(self, function, name, **arguments):
        try:
            return function(engagement=self.project, actor=self.actors[name], **arguments)
        except Refusal:
            return None

    def fresh_text(self):
        self.written += 1
        return f"Text {self.written}"

    @initialize()
    def first_notes(self):
        """A saved note with a held revision, and a held one, so that every state is a step or two away."""
        self.add("expert")
        self.commit("operator", 0, 0)
        self.revise("agent", 0, 0)
        self.add("companion")

    @rule(name=actor_names)
    def add(self, name):
        text = self.fresh_text()
        held = self.attempt(actions.add_note, name, content=text, how=How.API)
        assert bool(held) == (name != "outsider")
        if held and held.is_private:
            assert self.attempt(decisions.send_note, "operator", assertion_id=held.assertion_id, version=1)
        if held:
            self.notes.append(Expected(held.assertion, [text], ["held"]))

    @rule(name=actor_names, pick=picks, slip=slips)
    def revise(self, name, pick, slip):
        note, text = self.notes[pick % len(self.notes)], self.fresh_text()
        latest = note.version_in("held") or note.version_in("committed")
        seen = (latest or 1) + slip
        done = self.attempt(
            actions.revise_note, name, assertion=note.assertion, version=seen, content=text, how=How.API
        )
        assert not done or seen == latest
        assert done or seen != latest or name not in DECIDERS
        if done:
            note.shift("held", "replaced")
            note.texts.append(text)
            note.states.append("held")

    def decide(self, function, name, pick, slip, start, end, **more):
        """The note, if the decision should have moved it."""
        note = self.notes[pick % len(self.notes)]
        seen = (note.version_in(start) or len(note.states)) + slip
        state = note.states[seen - 1] if 1 <= seen <= len(note.states) else None
        done = self.attempt(function, name, assertion_id=note.assertion.id, version=seen, **more)
        assert bool(done) == (name in DECIDERS and state in (start, end))
        return note if done and state == start else None

    @rule(name=actor_names, pick=picks, slip=slips)
    def commit(self, name, pick, slip):
        if note := self.decide(decisions.commit_note, name, pick, slip, "held", "committed"):
            note.shift("committed", "superseded")
            note.shift("held", "committed")

    @rule(name=actor_names, pick=picks, slip=slips)
    def discard(self, name, pick, slip):
        if note := self.decide(decisions.discard_note, name, pick, slip, "held", "discarded"):
            note.shift("held", "discarded")

    @rule(name=actor_names, pick=picks, slip=slips)
    def retract(self, name, pick, slip):
        if note := self.decide(decisions.retract_note, name, pick, slip, "committed", "retracted", rationale="No."):
            note.shift("committed", "retracted")
            note.shift("held", "discarded")

    @invariant()
    def every_version_is_there_as_written_in_its_state(self):
        found = all_versions().filter(engagement=self.project).order_by("status__display_number", "number")
        expected = [
            (number, text, state)
            for number, note in enumerate(self.notes, 1)
            for text, state in zip(note.texts, note.states, strict=True)
        ]
        assert [(each.display_number, each.content, each.state) for each in found] == expected
        self.reached.update(state for _, _, state in expected)
        self.stood[self.project.position] = [text for _, text, state in expected if state == "committed"]

    def teardown(self):
        try:
            assert verify_engagement(self.project).problem is None
            for position, texts in self.stood.items():
                assert [each.content for each in standing_versions(self.project, as_of=position)] == texts
                assert count_saved_between(self.project, 0, position) == len(texts)
        finally:
            transaction.set_rollback(True)
            self.transaction.__exit__(None, None, None)


def test_the_note_lifecycle(project, olga, carl, dana, otto):
    actors = {
        "operator": acting(olga),
        "contributor": acting(carl),
        "expert": acting(dana),
        "companion": as_companion(olga),
        "granted companion": as_companion(olga, authority={"grant": "any"}),
        "agent": authenticate_agent(
            issue_credential(engagement=project, actor=acting(olga), name="scout")[1], Channel.API
        ),
        "limited token": as_person(olga, Channel.API, may_decide=False),
        "outsider": acting(otto),
    }
    reached = set()
    budget = settings(max_examples=15, stateful_step_count=40)
    run_state_machine_as_test(lambda: Lifecycle(project, actors, reached), settings=budget)
    assert reached == {"held", "committed", "discarded", "retracted", "superseded", "replaced"}
