// A card that was decided somewhere else loses its buttons. Each names in data-seen what it was drawn from.
(() => {
  "use strict";

  const EVERY_MS = 15_000;
  const AFTER_A_CHANGE_MS = 300;
  const { checkUrl } = document.currentScript.dataset;
  const cards = () => [...document.querySelectorAll("[data-seen]")];
  const isInUse = (card) => card.matches(".htmx-request, :has([hx-post].htmx-request)") || loomworks.unsentIn(card);

  function redraw(card, html, holdsItsHeight) {
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    const next = template.content.firstElementChild;
    next.querySelector("[data-title]")?.append(card.ariaLabel);
    if (holdsItsHeight) next.style.minHeight = `${card.offsetHeight}px`;
    card.replaceWith(next);
    htmx.process(next);
  }

  // Unprompted, the page must not move: that could put another card's button under the pointer.
  async function check({ unprompted = false } = {}) {
    if (document.hidden) return;
    htmx.trigger(document.body, "recheck");
    const body = new URLSearchParams([...new Set(cards().map((card) => card.dataset.seen))].map((mark) => ["seen", mark]));
    if (!body.size) return;
    const headers = { "X-CSRFToken": loomworks.csrfToken() };
    const reply = await fetch(checkUrl, { method: "POST", body, headers, redirect: "manual" }).catch(() => null);
    if (!reply?.ok) return; // The next check asks again.
    const fresh = await reply.json();
    const outdated = cards().filter((card) => card.dataset.seen in fresh && !isInUse(card));
    outdated.forEach((card) => redraw(card, fresh[card.dataset.seen], unprompted));
    if (outdated.length) htmx.trigger(document.body, "changed");
  }

  let timer = null;
  function checkSoon() {
    clearTimeout(timer);
    timer = setTimeout(check, AFTER_A_CHANGE_MS);
  }

  document.addEventListener("changed", checkSoon);
  document.addEventListener("visibilitychange", checkSoon);
  document.addEventListener("htmx:responseError", ({ detail }) => detail.xhr.status === 409 && checkSoon());
  setInterval(() => check({ unprompted: true }), EVERY_MS);
})();
