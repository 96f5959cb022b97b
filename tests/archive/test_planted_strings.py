"""Three strings are planted in a random life of a project: a private one, an internal one, and keys that get erased."""

import random
from itertools import count

import pytest
from django.db.models import Q
from django.urls import reverse

from loomworks.admin import ReadOnlyAdmin
from loomworks.record import visibility
from loomworks.record.models import Text
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement, create_person
from rooms.memory import actions
from rooms.memory.actions import NewNote
from rooms.memory.conflicts import decisions as replacing
from rooms.memory.decisions.marking import mark_note
from rooms.memory.uploads import plan
from rooms.rendering.documents import document_of
from rooms.shaping.composing.veil import Veil
from rooms.shaping.selectors import internal
from tests.archive.erasing import erase_note
from tests.archive.test_erasing import places_holding
from tests.companion.scene import Scene
from tests.delegation.making import agent_of, ok
from tests.memory_room.test_private_notes import act, archive_of, say
from tests.shaping.drafting import draft
from tests.support import acting, api_as, api_path, correct, hold, run_jobs, save, signed_in, withdraw
from tests.uploads.steps import save_all, upload

pytestmark = pytest.mark.slow

PRIVATE, INTERNAL = "zanzibar", "zircon"
PUBLIC = "Marquees are delivered on Fridays.\n\nWe collect them on Mondays.\n\nPegs and ropes must be returned dry."
LISTS = ("/assertions?state=held", "/assertions?state=discarded", "/search?q=hall", "/export/notes/csv")


class Life:
    """Each step is something that people do, and gives the ways in which a planted string has got out."""

    def __init__(self, project, olga, carl, chance):
        self.project, self.olga, self.carl, self.chance, self.figures = project, olga, carl, chance, count(100)
        self.elsewhere = create_engagement(name="Orchard", actor=acting(olga))
        self.staff, self.agent = create_person(username="stella", staff=True), agent_of(project, olga)
        (self.fact,) = save(project, olga, f"We must pay 90 pounds for {INTERNAL}.")
        upload(project, olga, "guide.md", f"Our margin on {INTERNAL} is 38 percent.\n\n{PUBLIC}")
        for version in (self.fact, save_all(project, olga)[0]):
            self.mark(version)

    def mark(self, version):
        mark_note(
            engagement=version.engagement, actor=acting(self.olga), assertion_id=version.assertion_id, internal=True
        )

    def said(self):
        return say(self.project, self.carl, f"The hall seats {next(self.figures)} people from {PRIVATE}.")

    def chat_and_dismiss(self):
        ok(act(api_as(self.carl), self.said(), "discard"))
        return self.private_leaks()

    def chat_and_move(self):
        ok(act(api_as(self.carl), self.said(), "move", engagement_id=self.carl.space.id))
        return self.private_leaks()

    def chat_and_edit_it_away(self):
        ok(act(api_as(self.carl), note := self.said(), "revise", content="The hall has chairs."))
        ok(act(api_as(self.carl), note, "commit", version=2))
        return self.private_leaks()

    def edit(self):
        self.fact = correct(self.fact, self.olga, f"The {INTERNAL} must cost {next(self.figures)} at most.")
        return self.internal_leaks()

    def replace(self):
        (new,) = hold(self.project, self.olga, f"Firm{next(self.figures)} must supply all our {INTERNAL} from now on.")
        seen = {"new": (new.assertion_id, 1), "old": (self.fact.assertion_id, self.fact.number)}
        self.fact = replacing.replace_note(engagement=self.project, actor=acting(self.olga), **seen)
        return self.internal_leaks()

    def withdraw_and_retype(self):
        withdraw(self.fact, self.olga)
        (self.fact,) = save(self.project, self.olga, f"Now {self.fact.content}")
        return self.internal_leaks()

    def upload_again(self):
        reworded = f"Of each pound, {next(self.figures)} parts must stay with us, thanks to {INTERNAL}."
        upload(self.project, self.olga, "guide.md", f"{PUBLIC}\n\n# Money\n\n{reworded}")
        save_all(self.project, self.olga)
        return self.internal_leaks()

    def mark_and_move(self):
        (note,) = hold(self.elsewhere, self.olga, f"Nobody must hear of the {INTERNAL} mine in Cornwall.")
        self.mark(note)
        ok(act(api_as(self.olga), note, "move", engagement_id=self.project.id))
        save_all(self.project, self.olga)
        return self.internal_leaks()

    def erase(self):
        key = f"sk_live_{self.chance.getrandbits(64):x}"
        (note,) = save(self.project, self.olga, f"The key is {key}.")
        save(self.project, self.olga, NewNote("Payments go out weekly.", heading=[f"Using {key}"]), source="pay.md")
        upload(self.project, self.olga, f"setup{next(self.figures)}.txt", f"Sign in with {key} first.")
        say(self.project, self.carl, f"I copied {key} to my phone.")
        Scene(self.project, self.olga).say(f"What is {key} for?", "ask_about_past_input")
        draft(self.project, self.olga)
        run_jobs()
        erase_note(note, self.olga)
        run_jobs()
        return {f"erased: {place}" for place in places_holding(key)}

    def private_leaks(self):
        teammate, staff = api_as(self.olga), signed_in(self.staff)
        read = {"archive": archive_of(self.project), "inbox": teammate.get("/operator/inbox").text}
        for who, client in (("teammate", teammate), ("agent", self.agent)):
            read[who] = str([client.get(api_path(self.project, tail)).getvalue() for tail in LISTS])
        texts = Text.objects.filter(body__contains=PRIVATE)
        read["admin"] = str([staff.get(reverse("admin:record_text_change", args=[each.id])).text for each in texts])
        return {f"private: {who}" for who, text in read.items() if PRIVATE in text}

    def internal_leaks(self):
        documents = [document_of(draft(self.project, self.olga, "requirements"))]
        kind = self.chance.choice(["faq", "one_pager", "status_report", "handbook"])
        documents.append(document_of(draft(self.project, self.olga, kind), public=kind == "handbook"))
        return {"internal: document" for each in documents if INTERNAL in repr((each.blocks, each.cited)).lower()}


STEPS = [
    *(Life.chat_and_dismiss, Life.chat_and_move, Life.chat_and_edit_it_away, Life.erase),
    *(Life.edit, Life.replace, Life.withdraw_and_retype, Life.upload_again, Life.mark_and_move),
]


@pytest.mark.parametrize("seed", range(2))
def test_no_planted_string_gets_out(transactional_db, project, olga, carl, seed):
    chance = random.Random(seed)
    life = Life(project, olga, carl, chance)
    for step in chance.sample(STEPS + chance.choices(STEPS, k=2), k=len(STEPS) + 2):
        assert step(life) == set(), step.__name__
    assert life.private_leaks() == set()
    assert verify_engagement(project).problem is None


def without(setting, name):
    return lambda patch, settings: setattr(
        settings, setting, [path for path in getattr(settings, setting) if name not in path]
    )


def replaced(owner, name, function):
    return lambda patch, settings: patch.setattr(owner, name, function)


GUARDS = {
    "visibility": (replaced(visibility, "visible", lambda *owners: Q()), Life.chat_and_dismiss, "private: teammate"),
    "the archive's": (without("PRIVATE_TEXTS", ""), Life.chat_and_move, "private: archive"),
    "the admin's": (replaced(ReadOnlyAdmin, "_is_plain", lambda *_: True), Life.chat_and_dismiss, "private: admin"),
    "the veil": (replaced(internal, "veil_over", lambda *_: Veil()), Life.edit, "internal: document"),
    "on Replace": (replaced(replacing, "inherit_mark", lambda **_: None), Life.replace, "internal: document"),
    "on retyping": (
        replaced(actions, "restate_internal", lambda *_: set()),
        Life.withdraw_and_retype,
        "internal: document",
    ),
    "on upload": (replaced(plan, "internal_passages", lambda *_, **__: set()), Life.upload_again, "internal: document"),
    "the sweep of texts": (without("COPY_FINDERS", "erasure.texts"), Life.erase, "erased: record.Text"),
    "the sweep of columns": (without("COPY_FINDERS", "erasure.columns"), Life.erase, "erased: memory.Assertion"),
}


@pytest.mark.parametrize(("remove", "step", "leak"), GUARDS.values(), ids=GUARDS)
def test_without_a_guard_one_would(project, olga, carl, monkeypatch, settings, remove, step, leak):
    life = Life(project, olga, carl, random.Random(0))
    remove(monkeypatch, settings)
    assert leak in step(life)
