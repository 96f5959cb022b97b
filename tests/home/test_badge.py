import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from delegation.inbox.selectors import Inbox
from rooms.memory.uploads.waiting import WaitingDrops
from tests.support import hold, run_jobs, save
from tests.uploads.steps import save_all, upload


@pytest.fixture
def look(project, olga, django_capture_on_commit_callbacks):
    def look():
        """The inbox's size, the notes that wait in files, and whether they were counted afresh."""
        with django_capture_on_commit_callbacks(execute=True), CaptureQueriesContext(connection) as made:
            waiting = sum(drop.notes for drop in WaitingDrops([project]))
        return len(Inbox(person=olga)), waiting, any("memory_assertionversion" in query["sql"] for query in made)

    return look


def test_a_files_held_notes_are_counted_again_only_when_they_may_have_changed(project, olga, look):
    upload(project, olga, "minutes.md", "# Minutes\n\nThe gate is green.\n\n## Risks\n\nNone\n")
    assert [look(), look()] == [(1, 2, True), (1, 2, False)]
    run_jobs("read_notes")  # It sets "None" aside, with no event.
    assert look() == (1, 1, True)
    hold(project, olga, "The hall is booked.")
    save(project, olga, "The band plays at eight.")
    run_jobs("read_notes")
    assert look() == (2, 1, False)
    save_all(project, olga)
    hold(project, olga, "The bar closes at ten.")
    assert look() == (1, 0, True)
