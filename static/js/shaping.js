// Closes a block's editor, and gives the focus back to the button that opened it.
function closeEditor(editor) {
  editor.replaceChildren();
  editor.closest(".block").querySelector('[data-key="e"]')?.focus();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-close-editor]")) closeEditor(event.target.closest(".editor"));
});

// An edit redraws the whole draft, so ask before it takes another open editor's words with it.
document.addEventListener("htmx:confirm", (event) => {
  const { elt, verb, target } = event.detail;
  if (verb === "get" || target?.id !== "review") return;
  const typed = [...document.querySelectorAll(".editor textarea")].some(
    (field) => !elt.contains(field) && field.value !== field.defaultValue,
  );
  if (typed && !confirm("Another block has changes that are not saved. Discard them?")) event.preventDefault();
});
