from playwright.sync_api import expect


def test_checking_a_pasted_text_and_a_file(server, page, visitor):
    project = visitor.project()
    visitor.save(project, ["The hall seats 120. Dogs are not allowed in the hall."], source="Venue")
    page.goto(f"{server.url}/projects/{project}/checks")

    page.get_by_label("Text", exact=True).fill("The hall seats 120. Dogs are allowed in the hall. Parking is free.")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("[data-verdict] .badge")).to_have_text(
        ["Supported", "Contradicted", "Not in the record"], timeout=30_000
    )

    file = {"name": "notice.txt", "mimeType": "text/plain", "buffer": b"The hall seats 90."}
    page.get_by_label("Check a file").set_input_files(file)
    expect(page.locator("[data-verdict] .badge")).to_have_text(["Contradicted"], timeout=30_000)
