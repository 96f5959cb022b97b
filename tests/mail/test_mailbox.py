"""Each message is taken once, whatever happens to the workers or to the mailbox."""

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from benchmarks.drills.server import free_port
from loomworks.accounts.models import Person
from loomworks.server.status import parts_for
from rooms.memory.mailin import imap as connection
from rooms.memory.mailin import jobs
from rooms.memory.mailin.models import Delivery, Mailbox
from rooms.memory.mailin.selectors import status
from tests.mail.sending import address_of, message, texts
from tests.support import at_once, signed_in


class Killed(BaseException):
    pass


@pytest.fixture
def address(project, olga, imap):
    return address_of(project, olga)


def test_a_missing_or_reused_id_loses_nothing_and_a_read_message_is_still_taken(project, imap, address):
    imap.receive(message(address, "One."), flags="(\\Seen)")
    imap.receive(message(address, "Two."))
    for text in ("Three.", "Four.", "Four."):
        imap.receive(message(address, text, Message_ID="<same@example.org>"))
    imap.check()
    imap.check()
    assert texts(project) == ["Four.", "One.", "Three.", "Two."]
    imap.client.select()
    assert imap.client.search(None, "UNSEEN")[1] == [b"2 3 4 5"]


def test_a_renumbered_mailbox_gives_only_what_is_new(project, imap, address, settings):
    settings.IMAP_FOLDER = "Minutes"
    for batch in (["One.", "Two."], ["Three.", "One.", "Two."]):
        imap.client.delete("Minutes")
        imap.client.create("Minutes")
        for text in batch:
            imap.receive(message(address, text), "Minutes")
        imap.check()
    assert texts(project) == ["One.", "Three.", "Two."]


def test_a_worker_killed_just_after_taking_does_not_take_again(project, imap, address, monkeypatch):
    def deliver_and_die(*arguments, deliver=jobs.deliver):
        deliver(*arguments)
        raise Killed

    imap.receive(message(address))
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(jobs, "deliver", deliver_and_die)
        imap.check()
    imap.check()
    assert texts(project) == ["The hut is shut."] and Mailbox.objects.get().last_uid == 1


def test_a_message_that_kills_its_worker_is_given_up(project, imap, address, monkeypatch):
    def contents_of(message, keys, read=jobs.contents_of):
        if message["Subject"] == "Poison":
            raise Killed
        return read(message, keys)

    monkeypatch.setattr(jobs, "contents_of", contents_of)
    imap.receive(message(address, "One.", Subject="Poison"))
    imap.receive(message(address, "Two."))
    for _ in range(jobs.MOST_ATTEMPTS):
        with pytest.raises(Killed):
            imap.check()
    imap.check()
    assert texts(project) == ["Two."] and Delivery.objects.get(subject="Poison").reason == jobs.UNREADABLE


def test_a_message_waits_for_as_long_as_the_store_is_down(project, imap, address, monkeypatch):
    def refuse(*arguments):
        raise OSError

    imap.receive(message(address))
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", refuse)
        for _ in range(jobs.MOST_ATTEMPTS + 1):
            imap.check()
    assert status() == (False, "The file store takes no more for now.")
    imap.check()
    assert texts(project) == ["The hut is shut."] and status()[0]


@pytest.mark.parametrize(("withheld", "taken"), [({1}, ["Two."]), ({1, 2}, ["One.", "Two."])])
def test_a_withheld_message_is_given_up_only_if_the_server_gives_others(
    project, imap, address, monkeypatch, withheld, taken
):
    def fetch(folder, uid, *, at_most, fetch=connection.Folder.message):
        if uid in withheld:
            raise connection.MailboxTrouble("No.")
        return fetch(folder, uid, at_most=at_most)

    imap.receive(message(address, "One."))
    imap.receive(message(address, "Two.", Subject="Gate"))
    with monkeypatch.context() as patch:
        patch.setattr(connection.Folder, "message", fetch)
        for _ in range(jobs.MOST_ATTEMPTS + 1):
            imap.check()
    imap.check()
    assert texts(project) == taken and Delivery.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_workers_with_no_lease_between_them_take_it_once(project, imap, address):
    def take():
        with connection.opened_folder() as folder:
            jobs._take(folder, 1, attempt=1)

    imap.receive(message(address))
    assert at_once(take, take, take) == [None] * 3
    assert texts(project) == ["The hut is shut."]
    assert len(default_storage.listdir(f"{project.id}/uploads")[1]) == 1


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("IMAP_PASSWORD", "guess", "refused LOOMWORKS_IMAP_USER or its password"),
        ("IMAP_FOLDER", "Nowhere", "has no folder"),
        pytest.param("IMAP_PORT", free_port(), "is not answering", id="IMAP_PORT"),
        ("IMAP_HOST", "localhost", "certificate cannot be trusted: Hostname mismatch"),
    ],
)
def test_a_wrong_setting_is_named_on_the_page_and_in_status(
    project, olga, imap, address, settings, setting, value, cause
):
    setattr(settings, setting, value)
    imap.check()
    assert cause in signed_in(olga).get(reverse("memory:room", args=[project.id])).text
    [part] = [part for part in parts_for(Person(is_staff=True)) if part.name == "Mail in"]
    assert not part.is_well and cause in part.detail


@pytest.mark.parametrize("starttls", [False, True])
def test_a_certificate_is_checked(project, imap, address, settings, monkeypatch, starttls):
    if starttls:
        settings.IMAP_PORT = imap.dovecot.port
        monkeypatch.setattr(connection, "STARTTLS_PORT", imap.dovecot.port)
    imap.check()
    assert status()[0]
    monkeypatch.delenv("SSL_CERT_FILE")
    imap.check()
    assert "certificate cannot be trusted" in status()[1]
