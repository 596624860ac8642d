/** Ctrl+Enter, or Cmd+Enter, submits a form from inside its text area. @param {KeyboardEvent} event */
export function submitOnShortcut(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
}
