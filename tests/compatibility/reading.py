"""What a project holds, read through the API, so that it compares across releases whatever the tables become."""

import hashlib

from tests.support import api_as

STEP = ("kind", "by", "at", "position", "version", "content", "rationale")


def everything_in(project_id, person):
    api, project = api_as(person), f"/api/v1/engagements/{project_id}"

    def listed(tail):
        return api.get(f"{project}/{tail}").json()["results"]

    def digest(tail):
        return hashlib.sha256(b"".join(api.get(f"{project}/{tail}").streaming_content)).hexdigest()

    notes = {note["id"] for state in ("held", "committed", "retracted") for note in listed(f"assertions?state={state}")}
    files = [f"uploads/{upload['id']}/original" for upload in listed("uploads")]
    files += [f"renders/{each['id']}/download/{form}" for each in listed("renders") for form in each["formats"]]
    return {
        "project": str(project_id),
        "notes": {
            id: [[step[key] for key in STEP] for step in listed(f"assertions/{id}/history")] for id in sorted(notes)
        },
        "shapes": {each["id"]: [each["state"], each["title"], each["block_count"]] for each in listed("shapes")},
        "files": {tail: digest(tail) for tail in sorted(files)},
        "done": sorted(each["id"] for each in listed("register?kind=action") if each["state"] == "done"),
        "synced": [file["path"] for each in listed("folders") for file in listed(f"folders/{each['id']}/files")],
        "hashes": sorted(event["hash"] for event in listed("events?limit=1000")),
    }
