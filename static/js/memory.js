// The Memory room: reviewing a source by keyboard, and keeping lists fresh. Cards need none of this.
(() => {
  "use strict";

  const on = (name, handler, options) => document.addEventListener(name, handler, options);
  const heldCards = (root) => [...root.querySelectorAll("[data-item][data-note]")];

  function focusCard(card, options) {
    card.tabIndex = -1;
    card.focus(options);
  }

  // Light up the passage that the current card came from.
  function showPassage({ target }) {
    const card = target.closest?.("[data-section] [data-note]");
    if (!card) return;
    document.querySelectorAll("[data-passage].current").forEach((old) => old.classList.remove("current"));
    const lines = card.closest("[data-section]").querySelectorAll(`[data-passage~="${card.dataset.note}"]`);
    if (!lines.length) return;
    lines.forEach((line) => line.classList.add("current"));
    const pane = lines[0].closest(".passage");
    const [first, last, frame] = [lines[0], lines[lines.length - 1], pane].map((each) => each.getBoundingClientRect());
    if (lines[0].matches(".original-page") && first.top < frame.bottom && first.bottom > frame.top) return;
    pane.scrollTop += first.top - frame.top - Math.max(0, (pane.clientHeight - (last.bottom - first.top)) / 2);
  }
  on("focusin", showPassage);
  on("click", showPassage);

  on("keydown", (event) => {
    const { key, target } = event;
    if (event.repeat || event.metaKey || event.ctrlKey || event.altKey) return;
    // Shift is asked for, so that Caps Lock cannot turn one decision into a section's.
    if (!event.shiftKey || !["C", "D"].includes(key) || target.matches("textarea, select, input")) return;
    target.closest("[data-section]")?.querySelector(`[data-section-key="${key}"]`)?.click();
  });

  const review = document.querySelector("[data-review]");
  if (review) {
    const [first] = heldCards(review);
    if (first) focusCard(first, { preventScroll: true });

    on("htmx:afterRequest", ({ detail }) => {
      if (!detail.successful || !detail.elt.matches("[data-section-key]")) return;
      const cards = heldCards(review);
      const next = cards.find((card) => detail.elt.compareDocumentPosition(card) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (cards.length) focusCard(next ?? cards[0]);
    });
    // With the page's last card decided, go on to the notes that still wait.
    on("changed", () => {
      if (first && !heldCards(review).length) location.assign(document.querySelector("[rel=next]")?.href ?? location.pathname);
    });
  }

  // A note's page shows its state in several places, so it is drawn again after any act on that note.
  const shownNote = document.querySelector("[data-reload-on-note]")?.dataset.reloadOnNote;
  on("note-changed", ({ detail }) => detail.id === shownNote && loomworks.reloadUnlessLeaving());
  on("click", (event) => {
    if (!shownNote || !event.target.closest("main [data-note] [data-escape]")) return;
    event.stopPropagation();
    location.reload();
  }, true);

  // A file has been read, or a note decided in the chat. Never redraw over something half typed.
  function refreshList() {
    const list = document.getElementById("notes");
    if (list && !list.querySelector("form[data-item]")) htmx.ajax("GET", location.href, { source: list, target: list, select: "#notes", swap: "outerHTML" });
  }
  on("notes-changed", refreshList);
  on("htmx:beforeSend", ({ detail }) => {
    if (!detail.elt.closest(".companion") || detail.requestConfig.verb === "get") return;
    detail.xhr.addEventListener("load", refreshList);
  });

  on("change", ({ target }) => {
    if (target.dataset.picks) document.getElementById(target.dataset.picks).value = target.value;
  });
})();
