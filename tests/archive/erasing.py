"""Erasing as an Operator does, through the API."""

from tests.support import api_as, api_path

REASON = "Pasted by mistake."


def erase(project, person, tail, confirmation, reason=REASON, **choices):
    body = {"confirmation": confirmation, "reason": reason, **choices}
    return api_as(person).post(api_path(project, f"{tail}/erase"), body)


def erase_note(version, person, **more):
    tail = f"/assertions/{version.assertion_id}"
    return _done(erase(version.engagement, person, tail, f"erase {version.assertion}", **more))


def erase_source(source, person, **more):
    return _done(erase(source.engagement, person, f"/sources/{source.id}", f"erase {source.name}", **more))


def erase_project(project, person):
    return _done(erase(project, person, "", f"erase {project.address}"))


def preview(version, person, **choices):
    path = api_path(version.engagement, f"/assertions/{version.assertion_id}/erase/preview")
    return _done(api_as(person).post(path, choices))


def _done(response):
    assert response.status_code == 200, response.content
    return response.json()
