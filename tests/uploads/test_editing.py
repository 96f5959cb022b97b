from rooms.memory.actions import revise_note
from rooms.memory.models import Assertion, How
from tests.support import acting
from tests.uploads.steps import upload


def test_an_edit_keeps_only_the_marks_that_it_leaves_true(project, olga):
    upload(project, olga, "a.md", "- [ ] Read [the plan](https://example.org/a) and [this](https://example.org/b).")
    note, content = Assertion.objects.get(engagement=project), "☐ Read the plan (https://example.org/a) soon."
    edited = revise_note(
        engagement=project, actor=acting(olga), assertion=note, version=1, content=content, how=How.TYPED
    )
    assert (edited.layout["links"], edited.layout["checked"]) == ([[7, 15, 17, 38]], False)
