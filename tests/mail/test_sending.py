from datetime import timedelta

import pytest
from django.utils import timezone

from loomworks.errors import Conflict
from loomworks.mail import jobs
from loomworks.mail.actions import post_letter
from loomworks.mail.messages import Message
from loomworks.mail.models import Letter
from loomworks.mail.selectors import status
from tests.support import at_once

pytestmark = pytest.mark.django_db
LINK = "https://loomworks.example.org/unsubscribe/" + "s3cret" * 20


@pytest.fixture
def post(settings, monkeypatch):
    def post(key="", **parts):
        message = Message(**{"to": "ana@example.org", "subject": "Hello", "text": LINK} | parts)
        monkeypatch.setattr(jobs, "import_string", lambda path: lambda letter: message)
        return post_letter(kind="password_reset", key=key)

    return post


def test_a_letter_has_text_html_and_headers_and_goes_once(smtp, post):
    sent = []
    post("one", html="<p>Grüße</p>", headers={"List-Unsubscribe": f"<{LINK}>"}, on_sent=lambda: sent.append(1))
    assert post_letter(kind="password_reset", key="one") is None
    [message] = smtp.deliver()
    assert message.get_body(["plain"]).get_content().strip() == LINK
    assert "Grüße" in message.get_body(["html"]).get_content()
    assert f"<{LINK}>".encode() in message.raw and message["Auto-Submitted"] == "auto-generated"
    assert (smtp.deliver(), sent, status()[0]) == ([], [1], True)


@pytest.mark.parametrize("subject", ["Fair\r\nBcc: eve@example.org", "=?utf-8?q?Bank?= fair", "Fête " * 40])
def test_a_subject_stays_text(smtp, post, subject):
    post(subject=subject)
    [message] = smtp.deliver()
    assert message["Subject"].strip() == " ".join(subject.split())
    assert message.recipients == ["ana@example.org"] and not message["Bcc"]


def test_a_server_that_is_down_is_tried_again_and_shown(smtp, post, monkeypatch):
    smtp.stop()
    letter = post()
    smtp.deliver()
    assert status() == (False, "1 waiting, to be tried again. The mail server is not answering (Connection refused).")
    smtp.start()
    jobs.send_letter(letter.id)
    assert not smtp.messages, "it is not due yet"
    monkeypatch.setattr(jobs, "announce", jobs.send_letter)
    Letter.objects.update(due_at=timezone.now(), announced_at=timezone.now() - timedelta(minutes=1))
    jobs.announce_due_letters()
    assert len(smtp.messages) == 1 and status()[0]


@pytest.mark.parametrize(("code", "attempts"), [(554, 1), (451, len(jobs.RETRY_MINUTES) + 1)])
def test_a_refusal_ends_in_a_failure_that_does_not_quote_the_message(smtp, post, caplog, code, attempts):
    smtp.reply = f"{code} We dislike {LINK}"
    post()
    for _ in range(attempts + 1):
        smtp.deliver()
    assert list(Letter.objects.values_list("state", "attempts")) == [("failed", attempts)]
    assert status() == (
        False,
        f"1 could not be sent in the last day. The mail server refused the message (code {code}).",
    )
    assert "s3cret" not in caplog.text + str(Letter.objects.values().get())


def test_tls_is_not_given_up_when_the_server_lacks_it(smtp, post, settings):
    settings.EMAIL_USE_TLS = True
    post()
    assert not smtp.deliver() and "STARTTLS" in status()[1]


@pytest.mark.django_db(transaction=True)
def test_two_workers_send_one_message(smtp, post):
    letter = post()
    assert at_once(*[lambda: jobs.send_letter(letter.id)] * 3) == [None] * 3
    assert len(smtp.messages) == 1


def test_nothing_is_queued_without_a_mail_server(post):
    with pytest.raises(Conflict, match="sends no email"):
        post()
