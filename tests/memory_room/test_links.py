import re

import pytest
from django.urls import reverse

from loomworks.language.links import find_links
from rooms.memory.actions import NewNote
from tests.support import save, signed_in


def labelled(text, label, address):
    start, first = text.index(label), text.rindex(address)
    return [[start, start + len(label), first, first + len(address)]]


def test_a_note_shows_its_links_as_links_and_the_rest_as_text(project, olga):
    text = "See <b>the plan</b> (https://example.org/a?x=1&y=2), or https://www.example.org/b. javascript:alert(1)"
    layout = {"links": labelled(text, "<b>the plan</b>", "https://example.org/a?x=1&y=2")}
    save(project, olga, NewNote(text, layout=layout))
    page = signed_in(olga).get(reverse("memory:room", args=[project.id])).text
    assert re.findall(r'<a href="([^"]+)"[^>]*nofollow">(.*?)</a>([^<]*)', page) == [
        ("https://example.org/a?x=1&amp;y=2", "&lt;b&gt;the plan&lt;/b&gt;", ", or "),
        ("https://www.example.org/b", "example.org/b", ". javascript:alert(1)"),
    ]


@pytest.mark.parametrize(
    ("label", "address", "links"),
    [
        ("here", "javascript:alert(1)//a@b.org", []),
        ("here", "data:text/html,x", []),
        ("Ann", "ann@example.org", [("mailto:ann@example.org", "")]),
        ("bank.example/login", "https://other.example", [("https://other.example", "other.example")]),
    ],
)
def test_a_label_hides_only_a_safe_address_and_never_poses_as_one(label, address, links):
    text = f"{label} ({address})"
    assert [(link.address, link.label) for link in find_links(text, labelled(text, label, address))] == links


def test_offsets_that_do_not_fit_the_text_make_no_link():
    assert find_links("[erased]", [[0, 4, 6, 30]]) == []
