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
  document.addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone().classList.remove("over");
    // The browser empties the list at the first await.
    const dropped = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    const found = [];
    try {
      for (const each of dropped.filter(Boolean)) await gather(each, found);
    } catch {
      return loomworks.notify("The browser could not read that folder. Zip it, and drop the zip.", "error");
    }
    send(found);
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-folder]")) return;
    const found = [...target.files].map((file) => [file.webkitRelativePath, file]);
    send(found.filter(([path]) => !path.split("/").some(isHidden)));
    target.value = "";
  });

  const isHidden = (name) => name.startsWith(".");
  const mostFiles = () => Number(zone().dataset.mostFiles);

  // Adds [path, file] for a file, or for each one in a folder. It stops once there are too many.
  async function gather(entry, found) {
    if (entry instanceof File) return found.push([entry.name, entry]);
    if (isHidden(entry.name) || found.length > mostFiles()) return;
    if (entry.isFile) return found.push([entry.fullPath, await new Promise(entry.file.bind(entry))]);
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      for (const inner of batch) await gather(inner, found);
    }
  }

  function send(found) {
    const form = zone();
    const refuse = (reason) => loomworks.notify(reason, "error");
    if (form.matches(".htmx-request")) return refuse("Other files are still being sent. Drop these again in a moment.");
    if (!found.length) return refuse("There are no files in that, other than hidden ones.");
    if (found.length > mostFiles()) return refuse(`One drop takes ${mostFiles()} files. Send these in parts.`);
    const files = new DataTransfer();
    for (const [path, file] of found) {
      files.items.add(file);
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "path", value: path }));
    }
    form.elements.file.files = files.files;
    form.requestSubmit();
  }

  document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
    const bar = target.matches(".upload-zone.htmx-request") && target.querySelector("progress");
    if (bar && detail.total) Object.assign(bar, { hidden: false, max: detail.total, value: detail.loaded });
  });
  document.addEventListener("htmx:afterRequest", ({ target }) => {
    if (!target.matches("[data-upload]")) return;
    target.elements.file.value = ""; // So that choosing the same file again counts as a change.
    target.querySelectorAll("[name=path]").forEach((path) => path.remove());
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
