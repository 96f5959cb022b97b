// Dropping files, progress while they are sent, and the paste box. The drop zone may arrive after the page.
(() => {
  const zone = () => document.querySelector(".upload-zone");
  const carriesFiles = (event) => zone() && event.dataTransfer?.types.includes("Files");

  // The whole page takes the drop: a near miss would otherwise make the browser open the file.
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone().classList.add("over");
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || zone()?.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone().classList.remove("over");
    if (zone().matches(".htmx-request")) {
      loomworks.notify("Other files are still being sent. Drop these again in a moment.", "error");
      return;
    }
    zone().elements.file.files = event.dataTransfer.files;
    zone().requestSubmit();
  });

  document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
    const bar = target.matches(".upload-zone.htmx-request") && target.querySelector("progress");
    if (bar && detail.total) Object.assign(bar, { hidden: false, max: detail.total, value: detail.loaded });
  });
  document.addEventListener("htmx:afterRequest", ({ target }) => {
    if (!target.matches("[data-upload]")) return;
    target.elements.file.value = ""; // So that choosing the same file again counts as a change.
    target.querySelector("progress")?.setAttribute("hidden", "");
  });

  document.addEventListener("click", ({ target }) => {
    const toggle = target.closest("[data-paste]");
    if (!toggle) return;
    const form = document.getElementById("paste");
    form.hidden = !form.hidden;
    toggle.setAttribute("aria-expanded", String(!form.hidden));
    form.elements.text.focus();
  });
})();
