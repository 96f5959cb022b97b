import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.accounts.models import Person
from loomworks.mail.models import Letter
from loomworks.teams import resets
from loomworks.teams.first_visit import first_visit_path
from tests.support import PASSWORD, at_once, signed_in

pytestmark = pytest.mark.django_db
NEW_PASSWORD = "seven green herons"


def sign_in(username, password, **more):
    return Client().post("/sign-in", {"username": username, "password": password, **more})


def choose_password(link):
    browser = Client()
    form = browser.get(link)
    if form.status_code == 302:
        form = browser.post(form.url, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    return form


def test_the_first_visit_needs_the_link_and_works_once(client):
    path, account = first_visit_path(), {"username": "ana", "password": PASSWORD}
    assert "one-time link" in client.get("/sign-in").text
    assert path not in client.get("/sign-in").text
    assert client.post("/welcome/another", account).status_code == 404
    assert client.post(path, account | {"password": "short"}).status_code == 400
    assert client.post(path, account).url == reverse("teams:new_project")
    assert Person.objects.get().is_superuser
    Person.objects.update(is_superuser=False)
    assert first_visit_path() is None
    assert Client().post(path, account | {"username": "bo"}).status_code == 404


def test_two_first_visitors_at_once_make_one_owner(transactional_db):
    path = first_visit_path()
    replies = at_once(*(lambda n=n: Client().post(path, {"username": n, "password": PASSWORD}) for n in ("ana", "bo")))
    assert sorted(reply.status_code for reply in replies) == [302, 404]


def test_sign_up_is_closed_unless_a_setting_opens_it(client, settings):
    account = {"username": "ana", "password": PASSWORD, "time_zone": "Nowhere/Known"}
    assert client.post("/sign-up", account).status_code == 403
    settings.OPEN_SIGNUP = True
    assert client.post("/sign-up", account).status_code == 302
    assert Person.objects.values_list("is_staff", "time_zone").get() == (False, "UTC")


def test_signing_in_ignores_case_and_never_leaves_the_site(olga):
    assert sign_in("OLGA", PASSWORD, next="/projects").url == "/projects"
    assert sign_in("olga", PASSWORD, next="https://elsewhere.example/").url == "/"
    assert "is wrong" in sign_in("olga", "not it").text


def test_wrong_passwords_in_any_case_lock_that_account_only(olga, otto, settings):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in("olga" if attempt % 2 else "Olga", "not it")
    locked = sign_in("olga", PASSWORD)
    assert locked.status_code == 429
    assert "too many wrong passwords" in locked.text and 'href="/reset"' in locked.text
    assert sign_in("otto", PASSWORD).status_code == 302


def test_signing_out_takes_a_post(olga):
    browser = signed_in(olga)
    assert browser.get("/sign-out").status_code == 405
    browser.post("/sign-out")
    assert browser.get("/projects").url.startswith("/sign-in")


def test_the_command_gives_a_link_that_works_once_and_lifts_a_lock(olga, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in("olga", "not it")
    call_command("resetpassword", "olga", stdout=(printed := StringIO()))
    link = printed.getvalue().splitlines()[-1]
    assert choose_password(link).url == "/"
    assert sign_in("olga", NEW_PASSWORD).status_code == 302
    assert "no longer works" in choose_password(link).text
    with pytest.raises(CommandError, match="No active account"):
        call_command("resetpassword", "nobody")


def test_with_no_mail_server_the_reset_page_says_so(client, olga):
    assert "resetpassword" in client.post("/reset", {"email": "olga@example.org"}).text
    assert not Letter.objects.exists()


def test_reset_by_email_does_not_reveal_addresses_and_stores_no_link(client, olga, smtp, monkeypatch):
    monkeypatch.setattr(resets, "BETWEEN_EMAILS", timedelta(days=10_000))
    Person.objects.update(email="olga@example.org")
    with CaptureQueriesContext(connection) as queries:
        for address in ("nobody@example.org", "Olga@example.org", "olga@example.org"):
            assert "If an account has that address" in client.post("/reset", {"email": address}).text
    assert not [query for query in queries if "email" in query["sql"] and "accounts_person" in query["sql"]]
    stored = str(list(Letter.objects.values()))
    [message] = smtp.deliver()
    path = re.search(r"http://testserver(\S+)", message.get_content())[1]
    assert message.recipients == ["olga@example.org"] and path.rpartition("/")[2] not in stored
    assert "example.org" not in str(list(Letter.objects.values()))
    assert choose_password(path).url == "/"
