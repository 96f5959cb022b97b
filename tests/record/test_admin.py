import pytest

from loomworks.teams.creation import create_person
from tests.support import signed_in


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("companion/turn/?message__contains=divorce", 400),
        ("companion/proposal/?text__startswith=a", 400),
        ("accounts/person/?password__startswith=a", 400),
        ("accounts/person/?is_staff__exact=1", 200),
        ("answers/answer/?parts__icontains=a", 400),
        ("companion/turn/?intent__exact=orient&changed__exact=1&q=olga", 200),
        ("companion/proposal/?settled_at__isempty=1", 200),
        ("memory/assertionversion/?status__state__exact=held", 200),
        ("memory/assertion/?created_at__gte=2026-01-01+00:00:00%2B00:00", 200),
    ],
)
def test_staff_cannot_guess_at_hidden_words_by_filtering(db, address, status):
    staff = signed_in(create_person(username="root", staff=True))
    assert staff.get(f"/admin/{address}").status_code == status
