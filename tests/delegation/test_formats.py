import json

import pytest

from delegation.agents.formats import MalformedImport, read_memories

MEMORY = {
    "id": "1",
    "memory": "Prefers trains",
    "user_id": "ana",
    "agent_id": "trips",
    "created_at": "2025-07-01T10:00Z",
}
GRAPH = (
    '{"type":"entity","name":"Ana","entityType":"person","observations":["Speaks Polish","Leads\u2028design"]}\r\n\n'
    '{"type":"entity","name":"Acme","entityType":"firm","observations":[]}\n'
    '{"type":"relation","from":"Ana","to":"Acme","relationType":"works_at"}'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("export", [[MEMORY], {"results": [MEMORY]}, {"memories": [MEMORY, {"state": "deleted"}]}])
def test_mem0_exports(export, encoding):
    format_key, (memory,) = read_memories(json.dumps(export, indent=1).encode(encoding))
    assert (format_key, memory.content, memory.author) == ("mem0", "Prefers trains", "trips")
    assert (memory.locator, memory.heading) == ("memory 1, 2025-07-01", ("About ana",))


def test_the_memory_servers_graph():
    format_key, memories = read_memories(GRAPH.encode())
    assert format_key == "mcp_memory"
    assert [memory.content for memory in memories] == [
        "Ana: Speaks Polish",
        "Ana: Leads\u2028design",
        "Acme (firm)",
        "Ana works at Acme",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\xff\xfe", "not JSON text"),
        (b'{"results": [{"memory": "a"', "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"other": 1}', "list of memories"),
        (b"[]", "no memories"),
        (b'[{"memory": "a"}, {"memory": 7}]', 'Memory 2 has no text in "memory"'),
        (GRAPH.encode() + b"\n{oops", "Line 5 is not valid JSON"),
        (GRAPH.encode() + b"\n[1]", 'Line 5 has no "type"'),
        (b'{"type":"entity","name":"A","observations":[1]}', "list of texts"),
    ],
    ids=range(10),
)
def test_a_malformed_file_names_the_cause(data, cause):
    with pytest.raises(MalformedImport, match=cause):
        read_memories(data)


def test_a_mem0_memorys_metadata_is_kept_as_its_place():
    _, (memory,) = read_memories(b'[{"memory": "Likes tea", "metadata": {"source": "call", "ticket": 12, "x": null}}]')
    assert memory.locator == "memory 1, source: call, ticket: 12"
