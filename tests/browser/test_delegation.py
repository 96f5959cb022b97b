"""The official MCP client and a browser, against a running server."""

import re
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect


def use_tool(url, token, mode, name, **arguments):
    async def exchange():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
        ):
            return (await client.call_tool(name, arguments)).structured_content

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(anyio.run, exchange).result()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_proposes_a_person_confirms_and_the_client_finds_it(server, page, visitor, mode):
    page.goto(f"{server.url}/projects/{visitor.project()}/agents")
    page.get_by_label("The agent's name").fill("scout")
    page.get_by_role("button", name="Issue a token").click()
    agent = (server.url, page.locator("#token").inner_text(), mode)

    proposal = use_tool(*agent, "propose_note", content="The ferry leaves from pier 9.")
    assert "not saved" in proposal["message"]
    assert use_tool(*agent, "search", query="ferry pier")["notes"] == []

    page.goto(f"{server.url}/inbox")
    card = page.locator("#main [data-item]", has_text="pier 9")
    expect(card).to_contain_text("scout")
    card.get_by_role("button", name="Confirm").click()
    expect(page.locator("#main .settled")).to_be_visible()

    assert [note["id"] for note in use_tool(*agent, "search", query="ferry pier")["notes"]] == [proposal["note"]["id"]]


def test_a_permission_a_card_and_a_draft_in_the_inbox(server, page, visitor):
    project = visitor.project()
    visitor.save(project, ["The venue is Hall B."])
    for message in ("You can draft specifications", "Draft the handbook"):
        visitor.call("/operator/converse", {"engagement_id": project, "message": message})
        page.goto(f"{server.url}/inbox")
        page.locator("#main").get_by_role("button", name=re.compile("Confirm|Approve")).click()
        expect(page.locator("#main")).to_contain_text(re.compile("In force|Approved"))
    expect(page.locator("#main .receipt")).to_contain_text("Done", timeout=120_000)

    page.reload()
    expect(page.frame_locator("#main iframe").locator("body")).to_contain_text("Hall B", timeout=60_000)
    page.get_by_role("button", name="Decline").click()
    expect(page.locator("#main .settled")).to_contain_text("Declined")
    expect(page.locator("#inbox-kinds")).not_to_contain_text("Drafts")
