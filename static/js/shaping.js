// Closes a block's editor, and gives the focus back to the button that opened it.
function closeEditor(editor) {
  editor.replaceChildren();
  editor.closest(".block").querySelector('[data-key="e"]')?.focus();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-close-editor]")) closeEditor(event.target.closest(".editor"));
});
