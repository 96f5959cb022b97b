// The chat panel: Enter to send, keeping the newest turn in view, and dictation.
(() => {
  "use strict";

  const DRAFT_KEY = "companion-draft";
  const WARNED_KEY = "dictation-warned";
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  const DICTATION_FAULTS = {
    "not-allowed": "This browser has not allowed the microphone, so nothing was heard.",
    "audio-capture": "No microphone was found.",
    "no-speech": "Nothing was heard.",
  };

  function setUp(chat) {
    const log = chat.querySelector(".chat-log");
    const form = chat.querySelector("form.composer");
    const { message: box, spoken } = form.elements;
    const toNewest = () => (log.scrollTop = log.scrollHeight);
    const keepDraft = () => sessionStorage.setItem(DRAFT_KEY, box.value);
    const dictation = Recognition && setUpDictation(form, keepDraft);
    let sent = "";

    box.value = sessionStorage.getItem(DRAFT_KEY) ?? "";
    box.addEventListener("input", () => {
      keepDraft();
      dictation?.stop();
      if (!box.value) spoken.value = "";
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (box.value.trim()) form.requestSubmit();
    });

    chat.addEventListener("htmx:beforeRequest", ({ detail }) => {
      if (detail.target.id !== "chat-turns") return;
      const working = chat.querySelector(".chat-working");
      if (detail.elt === form) sent = box.value;
      dictation?.stop();
      working.hidden = false;
      toNewest();
      detail.xhr.addEventListener("loadend", () => (working.hidden = true));
    });
    // The box is cleared only once the server has the message, and keeps whatever was typed meanwhile.
    form.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
      if (detail.elt !== form || !detail.xhr.getResponseHeader("Turn-Stored")) return;
      if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length).trimStart();
      spoken.value = "";
      keepDraft();
    });
    chat.addEventListener("htmx:afterSwap", ({ detail }) => {
      if (detail.target.id !== "chat-turns") return;
      chat.querySelector(".chat-welcome")?.remove();
      // "Skip" under an old question would skip the new one.
      chat.querySelectorAll(".turn:not(:last-child) [data-for-now]").forEach((button) => button.remove());
      const pressed = detail.requestConfig.elt;
      if (pressed.closest(".choices")) {
        pressed.closest(".choices").remove();
        box.focus({ preventScroll: true });
      }
      // A long reply is shown from its start.
      log.scrollTop = detail.target.lastElementChild.offsetTop - 8;
    });
    chat.closest("#companion")?.addEventListener("panel-opened", toNewest);
    toNewest();
  }

  function setUpDictation(form, keepDraft) {
    const { message: box, spoken } = form.elements;
    const button = form.querySelector("[data-dictate]");
    let listening = null;
    let silence = null;

    function stop() {
      clearTimeout(silence);
      const recognition = listening;
      listening = null;
      recognition?.abort();
      button.setAttribute("aria-pressed", "false");
    }

    function start() {
      const recognition = (listening = new Recognition());
      const typed = box.value.trim();
      Object.assign(recognition, { continuous: true, interimResults: true, lang: navigator.language });
      recognition.onresult = ({ results }) => {
        if (listening !== recognition) return;
        box.value = [typed, ...Array.from(results, (result) => result[0].transcript.trim())].join(" ").trim();
        spoken.value = "on";
        keepDraft();
        clearTimeout(silence);
        const seconds = Number(document.getElementById("chat-context").dataset.silenceSeconds);
        silence = setTimeout(() => form.requestSubmit(), seconds * 1000);
      };
      recognition.onerror = ({ error }) => {
        if (listening !== recognition) return;
        stop();
        loomworks.notify(DICTATION_FAULTS[error] ?? "Dictation stopped. What was heard is in the box.", "warning");
      };
      // A browser may stop listening before the silence is up; the message is still sent when it is.
      recognition.onend = () => {
        if (listening !== recognition) return;
        listening = null;
        button.setAttribute("aria-pressed", "false");
      };
      button.setAttribute("aria-pressed", "true");
      recognition.start();
    }

    button.hidden = false;
    button.addEventListener("click", () => {
      const wasListening = listening;
      stop();
      if (wasListening) return;
      if (localStorage.getItem(WARNED_KEY)) return start();
      localStorage.setItem(WARNED_KEY, "yes");
      loomworks.notify("Your browser may send what it hears to its maker. To dictate all the same, press again.", "warning");
    });
    return { stop };
  }

  document.addEventListener("htmx:load", ({ target }) => target.matches?.(".chat") && setUp(target));
})();
