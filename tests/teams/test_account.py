import re

from django.urls import reverse

from loomworks.accounts.models import Person
from loomworks.teams.creation import create_person
from tests.support import PASSWORD, Api, api_as, signed_in

NEW_PASSWORD = "seven green herons"


def test_me_names_my_own_space(olga):
    assert api_as(olga).get("/api/v1/me").json()["personal_engagement_id"] == str(olga.space.id)


def test_changing_the_password_keeps_this_browser_and_signs_out_the_others(olga):
    here, there, url = signed_in(olga), signed_in(olga), reverse("teams:change_password")
    assert "not your current" in here.post(url, {"current_password": "no", "new_password": NEW_PASSWORD}).text
    assert "too short" in here.post(url, {"current_password": PASSWORD, "new_password": "tiny"}).text
    here.post(url, {"current_password": PASSWORD, "new_password": NEW_PASSWORD})
    assert Person.objects.get().check_password(NEW_PASSWORD)
    assert (here.get("/settings/account").status_code, there.get("/settings/account").status_code) == (200, 302)


def test_changing_the_email_takes_the_password_and_the_name_does_not(olga):
    api = api_as(olga)
    assert api.post("/api/v1/me", {"display_name": "Olga K"}).json()["display_name"] == "Olga K"
    assert api.post("/api/v1/me", {"email": "o@example.org"}).json()["code"] == "wrong_password"
    assert api.post("/api/v1/me", {"email": "nonsense", "password": PASSWORD}).status_code == 400
    assert api.post("/api/v1/me", {"email": "o@example.org", "password": PASSWORD}).json()["email"] == "o@example.org"


def test_a_token_is_shown_once_and_stops_when_revoked(olga, otto):
    browser = signed_in(olga)
    secret = re.search(r"lwp_[\w-]+", browser.post("/settings/tokens", {"name": "script"}).text)[0]
    assert secret not in browser.get("/settings/tokens").text
    [token] = Api(secret).get("/api/v1/me/tokens").json()["results"]
    assert token["can_decide"] is False
    revoke = reverse("teams:revoke_token", args=[token["id"]])
    assert signed_in(otto).post(revoke).status_code == 404
    browser.post(revoke)
    assert Api(secret).get("/api/v1/me").status_code == 401


def test_a_token_that_cannot_decide_cannot_make_one_that_can(olga):
    wanted = {"name": "stronger", "can_decide": True}
    assert api_as(olga, can_decide=False).post("/api/v1/me/tokens", wanted).status_code == 403
    made = api_as(olga).post("/api/v1/me/tokens", wanted).json()
    assert Api(made["token"]).post("/api/v1/engagements", {"name": "Next"}).status_code == 201


def test_staff_can_close_an_account_but_not_take_it_over(olga):
    admin = signed_in(create_person(username="root", staff=True))
    url = reverse("admin:accounts_person_change", args=[olga.id])
    assert olga.password not in admin.get(url).text
    admin.post(url, {"email": "root@example.org", "password": "mine"})
    after = Person.objects.get(id=olga.id)
    assert (after.is_active, after.email, after.password) == (False, "", olga.password)
