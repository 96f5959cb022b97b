import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.test.client import MULTIPART_CONTENT

from loomworks.accounts.models import Person
from loomworks.engagements.models import Membership
from loomworks.record.models import AgentIdentity
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement
from loomworks.teams.decisions.membership import redesignate_member
from rooms.archive.exporting import export_project
from rooms.memory.mailin.models import Delivery, MailAddress, Mailbox
from tests.archive.erasing import erase
from tests.archive.test_erasing import places_holding
from tests.delegation.making import agent_of, assert_whole, ok
from tests.mail.sending import address_of, held, message, texts
from tests.support import acting, api_as, api_path, run_jobs, signed_in


@pytest.fixture
def address(project, olga, imap):
    return address_of(project, olga)


def reasons(project, person):
    return [each["reason"] for each in ok(api_as(person).get(api_path(project, "/mail")))["results"]]


def test_only_an_operator_sees_the_address(project, olga, carl, otto, imap, address):
    imap.receive(message(address))
    imap.check()
    run_jobs("read_upload")
    key, page, route = MailAddress.objects.get().key, f"/projects/{project.id}/mail", api_path(project, "/mail/address")
    assert address in signed_in(olga).get(page).text and ok(api_as(olga).get(route))["address"] == address
    assert "Ask an Operator" in (text := signed_in(carl).get(page).text) and key not in text
    others = (api_as(carl), api_as(olga, can_decide=False), agent_of(project, olga), api_as(otto))
    assert [api.get(route).status_code for api in others] == [403, 403, 403, 404]
    Person.objects.filter(id=otto.id).update(is_staff=True, is_superuser=True)
    row = signed_in(otto).get(f"/admin/mailin/mailaddress/{MailAddress.objects.get().id}/change/")
    assert row.status_code == 200 and key not in row.text
    export_project(engagement=project, to=(file := io.BytesIO()))
    archive = zipfile.ZipFile(file)
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"The hut is shut." in everything and key.encode() not in everything


def test_an_old_address_takes_nothing_and_a_member_who_uses_it_can_see_why(project, olga, imap, address):
    Person.objects.update(email="olga@example.org")
    renewed = ok(api_as(olga).post(api_path(project, "/mail/address/renew")))["address"]
    imap.receive(message(address, "One."))
    imap.receive(message(address, "Two.", From="olga@example.org"))
    imap.receive(message(f"{address}, {renewed}", "Three.", From="olga@example.org"))
    imap.check()
    assert ok(api_as(olga).post(api_path(project, "/mail/address/close")))["address"] is None
    imap.receive(message(renewed, "Four."))
    imap.check()
    assert texts(project) == ["Three."] and ["renewed" in each for each in reasons(project, olga)] == [False, True]
    assert_whole(project)
    MailAddress.objects.filter(key=renewed[6:32]).update(closed_at=None)
    assert "mail address" in str(verify_engagement(project).problem)


def test_an_archived_project_or_a_former_operators_address_refuses_and_says_why(project, olga, carl, imap, address):
    ok(api_as(olga).post(api_path(project, "/archive")))
    imap.receive(message(address, "One."))
    imap.check()
    ok(api_as(olga).post(api_path(project, "/restore")))
    for person, designation in ((carl, "operator"), (olga, "contributor")):
        membership = Membership.objects.get(engagement=project, person=person)
        redesignate_member(engagement=project, actor=acting(olga), membership_id=membership.id, designation=designation)
    imap.receive(message(address, "Two."))
    imap.check()
    lapsed, archived = reasons(project, carl)
    assert "archived" in archived and "no longer" in lapsed and not held(project)
    assert ok(api_as(carl).get(api_path(project, "/mail/address")))["problem"] == lapsed


def test_with_no_mailbox_there_is_no_address(project, olga):
    assert "takes no mail" in signed_in(olga).get(f"/projects/{project.id}/mail").text
    assert api_as(olga).post(api_path(project, "/mail/address/renew")).json()["code"] == "no_mailbox"


def test_erasure_reaches_a_message_and_it_is_not_taken_again(transactional_db, project, olga, imap, address):
    imap.receive(message(address, "The safe’s key is sk_live_51Hq8Lm2Vv7.", Subject="Zebra"))
    imap.receive(message(address, "Away.", Subject="Automatic reply: sk_live_51Hq8Lm2Vv7"))
    imap.check()
    [note] = held(project)
    source = note.assertion.source
    assert erase(project, olga, f"/sources/{source.id}", f"erase {source.name}").status_code == 200
    run_jobs("finish_erasure", "purge_erased")
    Mailbox.objects.update(validity=1)
    imap.check()
    assert not held(project) and not default_storage.listdir(f"{project.id}/uploads")[1]
    assert not places_holding("sk_live_51hq") and not places_holding("zebra")
    assert_whole(project)


def test_an_erased_project_keeps_no_mail_and_takes_none(project, olga, imap, address):
    imap.receive(message(address))
    imap.check()
    run_jobs("read_upload")
    assert erase(project, olga, "", f"erase {project.address}").status_code < 300
    run_jobs("finish_erasure")
    imap.receive(message(address, "Too late."))
    imap.check()
    assert not (Delivery.objects.exists() or MailAddress.objects.exists())
    assert "ana@example.org" not in str(list(AgentIdentity.objects.values()))
    assert_whole(project)


def test_an_archive_carries_the_mark_and_no_address(olga, imap):
    with transaction.atomic():
        project = create_engagement(name="Allotments", actor=acting(olga))
        imap.receive(message(address_of(project, olga), "", ("rota.txt", b"Gate at nine.")))
        imap.check()
        run_jobs("read_upload")
        export_project(engagement=project, to=(file := io.BytesIO()))
        transaction.set_rollback(True)
    ok(api_as(olga).post("/api/v1/archives", {"file": ContentFile(file.getvalue(), "a.zip")}, MULTIPART_CONTENT))
    [note] = held(project)
    assert "non-member" in note.author_name and not MailAddress.objects.exists()
    assert_whole(project)
