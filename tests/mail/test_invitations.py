import io
import re
import zipfile

import pytest

from loomworks.engagements.models import Engagement
from loomworks.mail.models import Letter
from loomworks.teams.decisions import invitations
from loomworks.teams.models import Invitation
from rooms.archive.exporting import export_project
from tests.delegation.making import ok
from tests.support import api_as, api_path, signed_in

TERMS = {"designation": "contributor", "email": "otto@example.org"}


def invite(project, person, **more):
    return api_as(person).post(api_path(project, "/invitations"), TERMS | more)


def test_an_emailed_link_lets_its_reader_in_and_is_stored_nowhere(project, olga, otto, smtp, caplog, client):
    Engagement.objects.filter(id=project.id).update(name="Fair & <b>Fête</b>")
    made = ok(invite(project, olga))
    export_project(engagement=project, to=(archive := io.BytesIO()))
    stored = str([*Letter.objects.values(), *Invitation.objects.values()])
    stored += str([zipfile.ZipFile(archive).read(name) for name in zipfile.ZipFile(archive).namelist()])
    [message] = smtp.deliver()
    assert message.recipients == ["otto@example.org"] and "“Fair & <b>Fête</b>”" in message.get_content()
    assert re.search(r"http\S+", message.get_content())[0] == made["url"]
    assert made["token"] not in stored + caplog.text
    assert 'value="otto@example.org"' in client.get(f"/join/{made['token']}").text
    assert ok(api_as(olga).get(api_path(project, "/invitations")))["results"][0]["email_state"] == "sent"
    assert ok(api_as(otto).post("/api/v1/invitations/accept", {"token": made["token"]}))["designation"] == "contributor"


def test_the_page_shows_a_server_that_is_down_and_a_cancelled_invitation_is_not_sent(project, olga, smtp):
    client, members = signed_in(olga), f"/projects/{project.id}/members"
    url = re.search(r'<form class="row" hx-post="([^"]+)"', client.get(members).text)[1]
    assert "being emailed to otto@example.org" in client.post(url, TERMS | {"days": 7}).text
    smtp.stop()
    smtp.deliver()
    assert "will be tried again. The mail server is not answering" in client.get(members).text
    api_as(olga).post(api_path(project, f"/invitations/{Invitation.objects.get().id}/revoke"))
    smtp.start()
    assert smtp.deliver() == []


def test_with_no_mail_server_nobody_is_told_that_it_was_sent(project, olga):
    assert invite(project, olga).json()["code"] == "no_mail" and not Invitation.objects.exists()
    page = signed_in(olga).get(f"/projects/{project.id}/members").text
    assert "sends no email" in page and 'name="email"' not in page


@pytest.mark.parametrize("email", ["a@example.org\nBcc: b@example.org", "a@example.org, b@example.org"])
def test_an_invitation_goes_to_one_address(project, olga, smtp, email):
    assert invite(project, olga, email=email).status_code == 400


def test_one_person_cannot_email_without_end(project, olga, smtp, monkeypatch):
    monkeypatch.setattr(invitations, "EMAILS_PER_DAY", 1)
    assert [invite(project, olga).status_code, invite(project, olga).status_code] == [201, 429]
    assert invite(project, olga, email="").status_code == 201
