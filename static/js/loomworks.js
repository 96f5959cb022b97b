// What every page shares: notices, the drawers, menus and small form habits. Keyboard movement is in keys.js.
(() => {
  "use strict";

  const NOTICE_SECONDS = 4;
  const LEAVING_SECONDS = 15;
  const LETTERS_READ_A_SECOND = 15;
  const OFFLINE = "Loomworks could not be reached. What you typed is still here; check your connection and try again.";
  const REFUSALS = {
    403: "That was refused. If you have signed in again elsewhere, copy what you typed and reload the page.",
    404: "That is no longer here.",
    413: "That is too large to send.",
    429: "That was too many requests. Wait a moment and try again.",
  };
  const SIGNED_OUT = "You have been signed out. Sign in again in another tab, then try again here.";
  const UNSENT = "You have typed something on this page that is not saved. Go on without it?";
  const UNSAVED = "Close this without saving what you typed?";
  const FAULT = "Something went wrong on the server. What you typed is still here; try again.";

  const on = (name, handler) => document.addEventListener(name, handler);
  const within = (name, selector, handler) =>
    on(name, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handler(element, event);
    });
  const isWrite = (detail) => detail.requestConfig.verb !== "get";
  const isSignedOut = (xhr) => xhr.getResponseHeader("HX-Redirect")?.startsWith("/sign-in?");
  const typedIn = (root) => [...root.querySelectorAll("textarea, input")].map((box) => box.value).join("\0");
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  const unsentIn = (root, boxes = "textarea, input[type=text], input:not([type])") =>
    [...root.querySelectorAll(boxes)].find((box) => box.value.trim() && box.value !== box.defaultValue);

  // Notices

  function fadeLater(toast) {
    const seconds = NOTICE_SECONDS + toast.textContent.length / LETTERS_READ_A_SECOND;
    if (!toast.matches(".error, .warning")) setTimeout(() => toast.remove(), seconds * 1000);
  }

  function notify(text, level = "info") {
    const toasts = document.getElementById("toasts");
    for (const old of [...toasts.children]) if (old.firstElementChild.textContent === text) old.remove();
    const toast = document.getElementById("toast-template").content.firstElementChild.cloneNode(true);
    toast.classList.add(level);
    toast.firstElementChild.textContent = text;
    toasts.append(toast);
    fadeLater(toast);
    return toast;
  }

  function reasonFor(xhr) {
    const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    return (isPlain && xhr.responseText.trim()) || REFUSALS[xhr.status] || FAULT;
  }

  within("click", "[data-dismiss]", (button) => button.closest(".toast").remove());
  on("notice", (event) => notify(event.detail.value));
  on("htmx:responseError", (event) => notify(reasonFor(event.detail.xhr), "error"));
  for (const name of ["htmx:sendError", "htmx:timeout"]) on(name, () => notify(OFFLINE, "error").classList.add("offline"));

  // When the session has ended, following the redirect would throw away what is typed.
  on("htmx:beforeOnLoad", (event) => {
    if (!isSignedOut(event.detail.xhr)) return;
    event.preventDefault();
    document.querySelectorAll(".htmx-request").forEach((element) => element.classList.remove("htmx-request"));
    notify(SIGNED_OUT, "error");
  });

  // Signing in again changes the CSRF token, so the cookie knows better than the page.
  on("htmx:configRequest", ({ detail }) => {
    const token = csrfToken();
    if (!token) return;
    detail.headers["X-CSRFToken"] = token;
    detail.formData.delete("csrfmiddlewaretoken");
  });

  // Writes

  const announceChange = () => htmx.trigger(document.body, "changed");
  const sending = new Set();

  // A second press while the first is on its way would otherwise be queued and sent again.
  on("htmx:confirm", (event) => {
    const pressed = ["click", "submit"].includes(event.detail.triggeringEvent?.type);
    if (pressed && sending.has(event.detail.elt)) event.preventDefault();
  });

  // A write redraws its target, or the whole page if it names none. Ask before that takes unsent words with it.
  on("htmx:confirm", (event) => {
    const { elt, verb, target } = event.detail;
    if (verb === "get" || event.defaultPrevented || !elt.closest("main")) return;
    const inPlace = elt.closest("[hx-target]") && elt.closest("[hx-swap]")?.getAttribute("hx-swap") !== "none";
    const redrawn = inPlace ? target : elt.closest("[data-section], main");
    const unsent = [...(redrawn?.querySelectorAll("textarea") ?? [])].find(
      (box) => box.value.trim() && box.value !== box.defaultValue && !box.form?.contains(elt),
    );
    if (!unsent || confirm(UNSENT)) return;
    event.preventDefault();
    unsent.closest("details")?.setAttribute("open", "");
    unsent.focus();
  });

  on("htmx:beforeSend", ({ detail }) => {
    const { xhr, elt } = detail;
    const succeeded = () => xhr.status >= 200 && xhr.status < 400;
    const offline = document.querySelector(".toast.offline"); // A request sent before that notice does not disprove it.
    xhr.addEventListener("load", () => succeeded() && offline?.remove());
    if (!isWrite(detail)) return;
    const form = elt.closest("form[data-reset]");
    const sent = form && typedIn(form);
    sending.add(elt);
    document.querySelectorAll(".toast.error").forEach((toast) => toast.remove());
    // Listen on the request itself: the element that sent it is often gone once the reply is swapped in.
    xhr.addEventListener("loadend", () => {
      sending.delete(elt);
      if (!succeeded() || xhr.getResponseHeader("HX-Redirect")) return;
      if (form && typedIn(form) === sent) form.reset(); // Not if they have gone on typing.
      if (!form) elt.closest("form")?.querySelectorAll("textarea").forEach((box) => (box.defaultValue = box.value));
      announceChange();
    });
  });

  // A reload cancels a navigation that has begun, and a request that may lead to one. So it waits for them.
  // A download or a cancelled navigation leaves the page where it is, which is why the wait has an end.
  let leavingUntil = 0;
  addEventListener("beforeunload", () => (leavingUntil = Date.now() + LEAVING_SECONDS * 1000));
  function reloadUnlessLeaving(reload = () => location.reload()) {
    if (sending.size || Date.now() < leavingUntil) setTimeout(reloadUnlessLeaving, 200, reload);
    else reload();
  }

  on("htmx:load", ({ target }) => {
    if (!target.matches?.('[data-job="done"], [data-job="failed"]')) return;
    announceChange();
    if (!target.closest("[data-reload-on-job]")) return;
    reloadUnlessLeaving(() => {
      const isMidSentence = [...document.querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);
      if (isMidSentence) notify("That has finished. Reload the page when you have sent what you are typing.", "warning");
      else location.reload();
    });
  });

  // Drawers. On a wide screen the Companion is a column, and a cookie lets the server draw it already closed.

  const frame = () => document.querySelector(".frame");
  const roomy = matchMedia("(min-width: 75rem)");
  let opener = null;

  function setColumn(isOpen) {
    frame().classList.toggle("companion-closed", !isOpen);
    document.cookie = `companion=${isOpen ? "open" : "closed"}; path=/; max-age=31536000; samesite=lax`;
  }

  function openPanel(name) {
    opener = document.activeElement;
    if (name === "companion" && roomy.matches) setColumn(true);
    else {
      frame().dataset.drawer = name;
      document.querySelector(".workspace").inert = true;
    }
    const panel = document.getElementById(name);
    (panel.querySelector("textarea") ?? panel.querySelector("a, button")).focus();
    htmx.trigger(panel, "panel-opened");
  }

  function closeDrawer() {
    if (!frame()?.dataset.drawer) return;
    delete frame().dataset.drawer;
    document.querySelector(".workspace").inert = false;
    opener?.focus();
  }

  within("click", "[data-open]", (button) => openPanel(button.dataset.open));
  within("click", "[data-close]", () => {
    if (!roomy.matches) return closeDrawer();
    setColumn(false);
    document.querySelector(".opens-companion").focus();
  });
  for (const query of [roomy, matchMedia("(max-width: 52rem)")]) query.addEventListener("change", closeDrawer);

  // Menus

  const openMenus = () => [...document.querySelectorAll("details.menu[open]")];
  on("click", (event) => openMenus().forEach((menu) => (menu.open = menu.contains(event.target))));
  document.addEventListener(
    "toggle",
    ({ target }) => {
      const items = target.matches("details.menu[open]") && target.querySelector(".menu-items");
      if (!items) return;
      items.style.translate = "";
      const { left, right } = items.getBoundingClientRect();
      const edge = target.closest(".page, .companion, body").getBoundingClientRect();
      items.style.translate = `${Math.max(edge.left + 8 - left, Math.min(0, edge.right - 8 - right))}px`;
    },
    true,
  );

  on("keydown", (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && !event.defaultPrevented) {
      const form = event.target.form;
      // htmx sends a button's value only when it was clicked.
      const primary = form?.querySelector("button.primary:not([type=button])");
      if (primary) primary.click();
      else form?.requestSubmit();
    }
  });

  // Escape closes one thing, the innermost: a menu, an editor, a folded form, a drawer.

  function fold(details) {
    details.open = false;
    details.querySelector("summary").focus();
  }

  // The editor that has the focus, or else the last one, if the focus is on nothing in particular.
  function cancelButtonFor(target) {
    if (target.matches("body, main")) return [...document.querySelectorAll("main [data-escape]")].at(-1);
    return target.closest("[data-item]")?.querySelector("[data-escape]");
  }

  on("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    const [menu] = openMenus();
    const cancel = cancelButtonFor(event.target);
    const unfolded = event.target.closest("details[open]:has(textarea, input:not([type=hidden]))");
    if (menu) fold(menu);
    else if (cancel) {
      if (!unsentIn(cancel.form) || confirm(UNSAVED)) cancel.click();
    } else if (unfolded) fold(unfolded);
    else return closeDrawer();
    event.preventDefault();
  });

  // Back. The server forbids storing its pages, but a browser may still keep one alive, as it was left.

  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    if (unsentIn(document.querySelector("main") ?? document, "textarea")) announceChange();
    else location.reload();
  });
  // Or the browser puts back the choice that led away, over a page that does not reflect it.
  on("htmx:load", ({ target }) => {
    target.querySelectorAll?.("[data-autosubmit]").forEach((control) => control.setAttribute("autocomplete", "off"));
  });

  // Forms

  within("click", "[data-copy]", async (button) => {
    const source = document.querySelector(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.value ?? source.textContent.trim());
      notify("Copied.");
    } catch {
      getSelection().selectAllChildren(source);
      notify("This browser did not allow copying. The text is selected: copy it with your keyboard.", "warning");
    }
  });
  within("change", "[data-autosubmit]", (element) => element.closest("form").requestSubmit());
  within("change", "[data-check-all]", (box) => {
    document.querySelectorAll(box.dataset.checkAll).forEach((other) => (other.checked = box.checked));
  });

  document.querySelectorAll("#toasts .toast").forEach(fadeLater);
  document.querySelectorAll("input[data-time-zone]").forEach((input) => {
    input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  });

  window.loomworks = { notify, openPanel, closeDrawer, csrfToken, unsentIn, reloadUnlessLeaving };
})();
