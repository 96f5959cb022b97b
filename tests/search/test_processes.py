SEARCH_AROUND_THE_SERVERS_WRITES = """
from benchmarks.drills.server import Client, api_path
from loomworks.engagements.models import Engagement
from rooms.memory.search.selectors import search_notes

client = Client({url!r}, {token!r})
project = Engagement.objects.get(id=client.project())
for step in ("before", "saved", "retracted"):
    if step == "saved":
        (note,) = client.save(project.id, ["Supplier is Acme"])
    if step == "retracted":
        client.call(api_path(project.id, f"/assertions/{{note['id']}}/retract"), {{"version": 1, "rationale": "No."}})
    print(step, len(search_notes(engagement=project, query="Acme").hits))
"""


def test_a_warm_index_sees_at_once_what_another_process_saved_and_retracted(server, newcomers):
    client = next(newcomers)
    script = SEARCH_AROUND_THE_SERVERS_WRITES.format(url=client.url, token=client.token)
    assert server.manage("shell", "--no-imports", "-c", script).splitlines() == ["before 0", "saved 1", "retracted 0"]
