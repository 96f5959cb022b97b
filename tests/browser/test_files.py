from playwright.sync_api import expect

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
PATIENCE = 60_000


def test_dropped_files_and_pasted_text_become_held_cards_in_the_room(visitor, page):
    page.goto(f"{visitor.url}/projects/{visitor.project()}/files")
    page.click("a.back")
    page.wait_for_selector(".upload-zone")
    page.evaluate(DROP, [["ferry.txt", "The ferry leaves at noon."], ["empty.txt", ""]])
    expect(page.locator("#received .failed")).to_contain_text("“empty.txt” could not be read", timeout=PATIENCE)
    page.click("text=Paste text")
    page.fill("#paste textarea", "The pier is closed.")
    page.click("text=Hold as notes")
    cards = page.locator("article.card.held")
    for text in ("The ferry leaves at noon.", "The pier is closed."):
        expect(cards.filter(has_text=text)).to_have_count(1, timeout=PATIENCE)
