/** The element that has the keyboard, through any shadow roots. */
export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return /** @type {HTMLElement | null} */ (element);
}

/**
 * Gives an element the keyboard, and says whether it took it: one that is gone, hidden or
 * disabled does not.
 * @param {HTMLElement | null | undefined} element
 * @param {FocusOptions} [options]
 */
export function tryFocus(element, options = { preventScroll: true }) {
  element?.focus(options);
  return focusedElement() === element && !element?.matches(":disabled");
}
