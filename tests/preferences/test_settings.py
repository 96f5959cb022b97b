import pytest

from loomworks.teams.preferences.actions import tune_setting
from loomworks.teams.preferences.registry import SETTINGS
from loomworks.teams.preferences.selectors import settings_of
from loomworks.web.doors.preferences.api import PersonSettingsSerializer
from tests.support import api_as, signed_in

PATH = "/api/v1/me/settings"


def test_the_api_and_the_page_offer_every_setting(olga):
    assert set(PersonSettingsSerializer().fields) == set(SETTINGS)
    page = signed_in(olga).get("/settings").text
    assert all(f'name="{key}"' in page for key in SETTINGS)


@pytest.mark.parametrize(
    ("key", "said", "value"),
    [
        ("companion_name", " Ada  L ", "Ada L"),
        ("reply_length", "Shorter", "short"),
        ("time_zone", "tokyo", "Asia/Tokyo"),
        ("time_zone", "New York time", "America/New_York"),
        ("time_zone", "europe/paris", "Europe/Paris"),
        ("silence_seconds", "five seconds", 5),
        ("silence_seconds", "12s", 12),
    ],
)
def test_a_change_gives_the_old_and_the_new_value_and_is_mine_alone(olga, otto, key, said, value):
    change = tune_setting(person=olga, key=key, value=said)
    assert (change.old, change.new, change.changed) == (SETTINGS[key].default, value, True)
    olga.refresh_from_db()
    assert (settings_of(person=olga)[key], settings_of(person=otto)[key]) == (value, SETTINGS[key].default)
    assert not tune_setting(person=olga, key=key, value=said).changed


@pytest.mark.parametrize("bad", [{"time_zone": "Mars"}, {"silence_seconds": 0}, {"silence_seconds": 31}])
def test_one_bad_value_changes_none(olga, bad):
    assert api_as(olga).post(PATH, {"companion_name": "Ada", **bad}).status_code == 400
    assert api_as(olga).get(PATH).json() == {key: setting.default for key, setting in SETTINGS.items()}


def test_the_page_saves_them(olga):
    chosen = {"companion_name": "Ada", "reply_length": "short", "time_zone": "Asia/Tokyo", "silence_seconds": 4}
    signed_in(olga).post("/settings", chosen)
    assert api_as(olga).get(PATH).json() == chosen
