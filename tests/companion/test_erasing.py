"""An erasure reaches a conversation's copies, and leaves alone what belongs to other projects."""

from companion import turns
from companion.intents import Intent
from companion.models import Turn
from loomworks.accounts.actors import Channel, as_person
from loomworks.teams.creation import create_engagement
from loomworks.teams.decisions.membership import rename_engagement
from tests.archive.erasing import erase, erase_note
from tests.archive.lived_in import SECRET
from tests.support import acting, hold, save


def say(person, place, message, intent=None):
    actor = as_person(person, Channel.CHAT)
    return turns.take_turn(actor=actor, engagement_id=place and place.id, message=message, intent_hint=intent)


def stored():
    return str(list(Turn.objects.values())).lower()


def test_an_operator_cannot_erase_what_a_member_said_in_another_project(project, olga, carl):
    other = create_engagement(name="Carl's own", actor=acting(carl))
    say(carl, other, "The budget is agreed with the bank", Intent.ADD_KNOWLEDGE)
    say(carl, None, "The budget is a worry", Intent.ADD_KNOWLEDGE)
    before = list(Turn.objects.order_by("id").values("message", "reply"))
    for note in hold(project, olga, "The budget is agreed with the bank", "budget"):
        erase_note(note, olga)
    rename_engagement(engagement=project, actor=acting(olga), name="Budget")
    assert erase(project, olga, "", f"erase {project.address}").status_code == 200
    assert list(Turn.objects.order_by("id").values("message", "reply")) == before and "harbour" not in stored()


def test_erasing_a_project_reaches_what_was_said_before_it_was_opened(project, olga):
    for place in (None, project):
        say(olga, place, SECRET, Intent.ADD_KNOWLEDGE)
    erase(project, olga, "", f"erase {project.address}")
    assert "zanzibarquartz" not in stored()


def test_a_yes_said_elsewhere_belongs_to_the_notes_project(project, olga):
    save(project, olga, "The vault has no password.")
    say(olga, project, f"Change #1 to {SECRET}", Intent.CHANGE_ASSERTION)
    assert say(olga, olga.space, "yes").changed
    erase(project, olga, "", f"erase {project.address}")
    assert "zanzibarquartz" not in stored()


def test_a_reply_read_before_an_erasure_is_not_stored_after_it(project, olga, monkeypatch):
    (note,), route = hold(project, olga, SECRET), turns.route

    def overtaken(*arguments):
        outcome = route(*arguments)
        erase_note(note, olga)
        return outcome

    monkeypatch.setattr(turns, "route", overtaken)
    assert "Ask again" in say(olga, project, "What is held?", Intent.SHOW_HELD).reply
    assert "zanzibarquartz" not in stored()
