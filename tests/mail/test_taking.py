"""What a message becomes, through a real IMAP server."""

import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse

from loomworks.accounts.models import Person
from loomworks.record.models import Text
from loomworks.teams.creation import create_engagement
from loomworks.teams.notifications.models import Notification
from loomworks.teams.resets import ask_for_reset
from rooms.memory.mailin import actions, jobs
from rooms.memory.mailin.models import Delivery
from rooms.memory.mailin.selectors import status
from rooms.memory.uploads.models import Drop, Upload
from rooms.memory.uploads.selectors import original_bytes
from tests.delegation.making import assert_whole, inbox, ok
from tests.mail.sending import address_of, held, message, texts
from tests.support import acting, api_as, api_path, run_jobs, signed_in
from tests.uploads.test_forwards import forward


@pytest.fixture
def address(project, olga, imap):
    return address_of(project, olga)


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        bundle.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("inline", [True, False])
def test_a_forward_is_one_drop_dated_and_credited_to_its_writer(project, olga, imap, address, inline):
    files = [("rota.txt", b"Gate at nine."), ("minutes.md", b"# Minutes of 24 February\n\nThe fee is 40 pounds.")]
    if inline:
        sent = forward("gmail html")
        sent["To"] = address
        for name, data in files:
            sent.add_attachment(data, "text", "plain", filename=name)
    else:
        sent = message(address, "See.", Subject="Fwd: Hut")
        ben = {"From": "Ben Ode <ben@example.org>", "Date": "2 Mar 2026 09:00 +0000"}
        sent.add_attachment(message("ana@example.org", "The hut is shut.", *files, **ben))
    imap.receive(sent)
    imap.check()
    run_jobs("read_upload", "read_notes")
    notes = {note.content: (note.said_on, note.assertion.locator, note.assertion.source.name) for note in held(project)}
    assert notes["See."][:2] == ("2026-03-03", "Ana Silva on 3 March 2026")
    assert notes["The hut is shut."][:2] == ("2026-03-02", "Ben Ode on 2 March 2026")
    assert notes["Gate at nine."][::2] == ("2026-03-02", "Mail from Ben Ode/rota.txt")
    assert notes["The fee is 40 pounds."][0] == "2026-02-24"
    assert [item["item_kind"] for item in inbox(olga)] == ["drop"]
    assert "(ana@example.org): Hut<" in signed_in(olga).get("/inbox").text
    assert_whole(project)


@pytest.mark.parametrize(
    ("headers", "mark"),
    [
        ({"From": "Carl <Carl@example.org>"}, "Mail from Carl (unverified)"),
        ({"From": '"carl@example.org" <eve@example.net>'}, "Mail from a non-member (eve@example.net)"),
        ({"From": "carl@example.org", "Authentication_Results": "mx; dmarc=fail"}, "Mail from a non-member (carl@"),
    ],
)
def test_a_from_line_sets_a_mark_and_nothing_else(project, olga, carl, imap, address, headers, mark):
    Person.objects.filter(id=carl.id).update(email="carl@example.org")
    imap.receive(message(address, **headers))
    imap.check()
    run_jobs("read_upload", "read_notes")
    [note], upload, client = held(project), Upload.objects.get(), signed_in(olga)
    assert (note.author_kind, note.author_person, upload.author_kind) == ("agent", olga, "agent")
    assert note.added_by.startswith(mark) and f"Mail from {note.mailed_by}".startswith(mark)
    for page in (upload.drop.get_absolute_url(), upload.get_absolute_url(), "/inbox"):
        assert mark in (text := client.get(page).text) and "added by olga" not in text.lower(), page
    assert mark in ok(api_as(olga).get(api_path(project, "/assertions?state=held")))["results"][0]["author"]
    assert "A mail address made by Olga" in client.get(f"/projects/{project.id}/accountability").text


def test_the_mark_outlasts_holding_again(project, olga, imap, address):
    imap.receive(message(address))
    imap.check()
    [note], api = held(project), api_as(olga)
    ok(api.post(api_path(project, f"/assertions/{note.assertion_id}/discard"), {"version": 1}))
    ok(api.post(api_path(project, f"/uploads/{Upload.objects.get().id}/hold-again")))
    assert ["non-member" in again.author_name for again in held(project)] == [True]


def test_mail_never_displaces_a_file_until_a_person_says_so(project, olga, imap, address):
    kept = "The gate opens at nine.\n\nThe bar shuts at ten.\n\nThe band plays twice."
    path = "Mail from Ana Silva/minutes.txt"
    ok(api_as(olga).post(api_path(project, "/uploads/text"), {"name": "rota.txt", "text": kept + "\n\nBring rope."}))
    imap.receive(message(address, "Hi all,\n\nThanks,\nAna", ("minutes.txt", f"{kept}\n\nBring cups.".encode())))
    imap.receive(message(address, "", ("minutes.txt", kept.encode())))
    imap.receive(
        message(address, "", ("a.zip", zipped(f"{'x' * 250}/rota.txt", kept)))
    )  # Too long, it loses its folders.
    imap.check()
    assert len(texts(project)) == 14 and {"Bring rope.", "Bring cups."} < set(texts(project))
    assert [delivery.problems for delivery in Delivery.objects.all()] == [[]] * 3
    second = Upload.objects.get(file_name__body=path, filing="separate")
    ok(api_as(olga).post(api_path(project, f"/uploads/{second.id}/filing"), {"filing": "version"}))
    assert "Bring cups." not in texts(project) and len(texts(project)) == 10
    assert_whole(project)


def test_a_person_can_upload_a_newer_version_of_a_mailed_file(project, olga, imap, address):
    imap.receive(message(address, "", ("rota.txt", b"The gate opens at nine.\n\nBring cups.")))
    imap.check()
    assert len(held(project)) == 2
    newer = {"file": ContentFile(b"The gate opens at ten.", "rota.txt"), "replaces": Upload.objects.get().id}
    ok(api_as(olga).post(api_path(project, "/uploads"), newer, MULTIPART_CONTENT))
    assert texts(project) == ["The gate opens at ten."]


def test_the_address_is_found_in_any_recipient_header_but_not_in_the_text(project, olga, imap, address):
    ways = [
        {"Delivered_To": address.upper()},
        {"X_Original_To": address},
        {"Received": f"by mx for <{address}>; today"},
    ]
    for number, way in enumerate(ways):
        imap.receive(message("list@example.org", f"Plot {number} is free.", **way))
    imap.receive(message("notes@example.org", f"Write to {address}", Subject=address, Reply_To=address))
    imap.receive(message(address.replace("+lw", "+lwa")))
    imap.check()
    assert texts(project) == [f"Plot {number} is free." for number in range(3)]


def test_one_message_reaches_two_projects_and_gives_neither_an_address(project, olga, imap, address):
    other = create_engagement(name="Allotments", actor=acting(olga))
    second = address_of(other, olga)
    sent = message(f"{address}, {second}", "Plain.", Subject=f"Für {second}")
    sent.set_content(f"<p>Write to {second[:12]}<wbr>{second[12:]}.</p>", subtype="html", cte="base64")
    sent.add_attachment(message(address, f"Or to {address}.", ("a.txt", f"Or {second}.".encode())))
    for copy in (address, second):  # The server delivers it once for each.
        imap.receive(f"Delivered-To: {copy}\n".encode() + sent.as_bytes())
    imap.check()
    assert texts(project) == texts(other) and len(texts(other)) == 3 and Drop.objects.count() == 2
    stored = str([*map(original_bytes, Upload.objects.all()), *Text.objects.values(), *Delivery.objects.values()])
    assert address[14:30] not in stored and second[14:30] not in stored and "notes+hidden@example.org" in stored


def test_machines_are_ignored_and_lists_are_not(project, olga, imap, address, smtp):
    Person.objects.update(email=address)
    ask_for_reset(email=address, site="http://testserver")
    imap.receive(smtp.deliver()[0].raw)
    through_a_list = {"List_Id": "<board.example.org>", "Precedence": "bulk"}
    machines = [
        {"Auto_Submitted": "auto-replied", **through_a_list},
        {"Auto_Submitted": "auto-generated"},
        {"Subject": "Automatic reply: Hut"},
        {"X_Autoreply": "yes"},
        {"From": "MAILER-DAEMON@example.org"},
        {"Return_Path": "<>"},
    ]
    people = [through_a_list, {"Auto_Submitted": "auto-generated", "Subject": "FW: Hut"}, {"Auto_Submitted": "no"}]
    for number, headers in enumerate(people + machines):
        imap.receive(message(address, f"Plot {number} is free.", Message_ID=f"<{number}@example.org>", **headers))
    imap.check()
    assert texts(project) == [f"Plot {number} is free." for number in range(3)]
    assert Delivery.objects.filter(outcome="ignored").count() == len(machines) + 1 and status()[0]


@pytest.mark.slow
def test_a_bad_message_is_shown_and_does_not_block_the_rest(project, olga, dana, imap, address, monkeypatch):
    monkeypatch.setattr(jobs, "MESSAGE_BYTES", 90_000)
    monkeypatch.setattr(actions, "MESSAGES_PER_DAY", 3)
    nested = "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(1100))
    imap.receive(message(address, "Big.", ("a.txt", b"x" * 90_000), Subject="Huge"))
    imap.receive(f"To: {address}\n{nested}".encode())
    imap.receive(message(address, "", Subject=""))
    odd = "From: \xff <<\nSubject: =?x?Q?\xfe?= =?utf-8?q?=00?=\nCc: =?unicode_escape?q?\\ud800?="
    imap.receive(f"To: {address}\n{odd}\nDate: 3 Mar {'9' * 20} 10:00\n\nOdd.".encode("latin-1"))
    imap.receive(message(address, "Two.", ("scan.pdf", b"%PDF-1.4 torn"), Subject="<b>Torn</b>"))
    imap.receive(message(address, "Three."))
    imap.receive(message(address, "Four."))
    imap.check()
    assert texts(project) == ["Odd.", "Three.", "Two."]
    page = signed_in(dana).get(f"/projects/{project.id}/mail").text
    for cause in (
        "and the limit is",
        "It could not be read",
        "no text",
        "scan.pdf” could not be read",
        "3 messages in",
    ):
        assert cause in page
    assert "&lt;b&gt;Torn" in page
    assert "5 messages of the last week" in signed_in(dana).get(reverse("memory:room", args=[project.id])).text
    assert not status()[0] and project.address in status()[1]
    assert Notification.objects.filter(message__contains="could not be taken").count() == 1
