// j and k move over [data-item], 1 to 4 open the rooms, / searches and . talks to the Companion.
// Any other key presses the matching [data-key].
(() => {
  "use strict";

  const isShown = (element) => element.checkVisibility();
  const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  const regionOf = (element) => element.closest("main, .companion") ?? document.querySelector("main");
  const itemsIn = (region) => [...region.querySelectorAll("[data-item]")].filter(isShown);
  const controlFor = (key) => `[data-key="${CSS.escape(key)}"]`;

  function focusItem(item, { scroll = true } = {}) {
    if (!item) return;
    if (!item.hasAttribute("tabindex")) item.tabIndex = -1;
    item.focus({ preventScroll: true });
    if (scroll) item.scrollIntoView({ block: "nearest" });
  }

  function move(from, step) {
    const items = itemsIn(regionOf(from));
    const index = items.indexOf(from.closest("[data-item]"));
    focusItem(index < 0 ? items.find((item) => item.getBoundingClientRect().top > 0) : items[index + step]);
    return items.length > 0;
  }

  // A key acts on the current item or on the page as a whole, never on an item that the person is not on.
  function press(from, key) {
    const own = from.closest("[data-item]")?.querySelector(controlFor(key));
    const shared = [...regionOf(from).querySelectorAll(controlFor(key))].find((one) => !one.closest("[data-item]"));
    const control = own ?? shared;
    if (control && isTyping(control)) control.focus();
    else control?.click();
    return Boolean(control);
  }

  function search() {
    const box = document.querySelector("[data-search]");
    if (box) box.focus(), box.select();
    else document.querySelector("[data-search-page]")?.click();
    return true;
  }

  function openRoom(number) {
    const tab = document.querySelectorAll(".rooms a")[number - 1];
    tab?.click();
    return Boolean(tab);
  }

  const COMMANDS = {
    j: (from) => move(from, 1),
    k: (from) => move(from, -1),
    "/": search,
    ...Object.fromEntries([1, 2, 3, 4].map((number) => [number, () => openRoom(number)])),
    ".": () => (window.loomworks.openPanel("companion"), true),
  };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.metaKey || event.ctrlKey || event.altKey || event.isComposing || event.defaultPrevented) return;
    if (isTyping(target)) {
      if (key === "Escape") target.blur(), focusItem(target.closest("[data-item]"));
      return;
    }
    if (key.length !== 1 || key === " ") return;
    // A key that is held down may move, but it must not decide a run of notes unseen.
    const handled = key in COMMANDS ? COMMANDS[key](target) : !event.repeat && press(target, key);
    if (handled) event.preventDefault();
  });

  // When a reply replaces the current item, focus goes to what took its place, or moves on if that is decided.
  let byKeyboard = false;
  document.addEventListener("keydown", () => (byKeyboard = true), true);
  document.addEventListener("pointerdown", () => (byKeyboard = false), true);

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    const item = detail.elt.closest("[data-item]");
    const cause = detail.requestConfig.triggeringEvent;
    if (!item || !["click", "submit"].includes(cause?.type)) return;
    const region = regionOf(item);
    const before = itemsIn(region);
    const index = before.indexOf(item);
    const following = before.slice(index + 1);
    const key = detail.requestConfig.verb !== "get" && (cause.submitter ?? detail.elt).dataset.key;

    detail.xhr.addEventListener("loadend", () => {
      if (item.isConnected || document.activeElement !== document.body) return;
      const items = itemsIn(region);
      const inPlace = items[index] && !before.includes(items[index]) ? items[index] : null;
      if (inPlace?.querySelector("[autofocus]")) return;
      const stays = inPlace && (!key || inPlace.querySelector(controlFor(key)));
      const next = following.find((one) => one.isConnected);
      focusItem((stays ? inPlace : next) ?? inPlace ?? items.at(-1), { scroll: byKeyboard });
    });
  });
})();
