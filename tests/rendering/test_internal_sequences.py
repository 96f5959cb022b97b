"""Whatever happens to an internal fact, in whatever order, no new document for outsiders has it or its heading."""

import random
from itertools import count

import pytest

from rooms.memory.actions import NewNote
from rooms.memory.conflicts.decisions import replace_note
from rooms.memory.decisions import commit_note
from rooms.memory.decisions.marking import mark_note
from rooms.memory.verify import verify
from rooms.rendering.documents import document_of
from tests.shaping.drafting import draft, revise
from tests.support import acting, correct, hold, save, withdraw

SECRETS = ("zircon", "falcon")
OUTSIDE_TYPES = ("faq", "one_pager", "status_report", "requirements")
REWORDINGS = (
    "We must pay {} pounds for zircon.",
    "Zircon should cost us {} at most.",
    "Zircon: we agreed on {} crates.",
)


class Story:
    def __init__(self, project, person, chance):
        self.project, self.person, self.chance, self.figures = project, person, chance, count(100)
        self.actor = acting(person)
        said = (self.reworded(), "The office must close early on Friday.")
        self.fact, _ = save(project, person, *(NewNote(each, heading=["Falcon"]) for each in said), source="falcon.md")
        self.drafts = [draft(project, person, "faq")]
        mark_note(engagement=project, actor=self.actor, assertion_id=self.fact.assertion_id, internal=True)

    def reworded(self):
        return self.chance.choice(REWORDINGS).format(next(self.figures))

    def correct(self):
        self.fact = correct(self.fact, self.person, self.reworded())

    def replace(self):
        (new,) = hold(self.project, self.person, f"Zircon has a supplier called Firm{next(self.figures)}.")
        old = (self.fact.assertion_id, self.fact.number)
        self.fact = replace_note(engagement=self.project, actor=self.actor, new=(new.assertion_id, 1), old=old)

    def withdraw_and_retype(self):
        withdraw(self.fact, self.person)
        (new,) = hold(self.project, self.person, f"Now {self.fact.content}")
        self.fact = commit_note(engagement=self.project, actor=self.actor, assertion_id=new.assertion_id, version=1)

    def outside_document(self):
        if self.chance.random() < 0.3:
            return document_of(revise(self.chance.choice(self.drafts), self.person))
        kind = self.chance.choice((*OUTSIDE_TYPES, "handbook"))
        return document_of(draft(self.project, self.person, kind), public=kind == "handbook")


@pytest.mark.parametrize("seed", range(3))
def test_an_internal_fact_reaches_no_new_outside_document(project, olga, seed):
    chance = random.Random(seed)
    story = Story(project, olga, chance)
    for step in chance.sample([story.correct, story.replace, story.withdraw_and_retype] * 2, k=6):
        step()
        document = story.outside_document()
        shown = repr((document.blocks, document.cited)).lower()
        assert not [secret for secret in SECRETS if secret in shown], step.__name__
    assert list(verify(project)) == []
