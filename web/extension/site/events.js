/**
 * Hears of an event only if the browser made it, and before the page can stop it.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => unknown} listener
 */
export function onReal(type, listener) {
  addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true });
}

/** Also for the Enter that confirms a composition. @param {KeyboardEvent} event */
export const isForInputMethod = (event) => event.isComposing || event.keyCode === 229;

/** @param {KeyboardEvent} event */
export const isCommand = (event) => event.ctrlKey || event.metaKey || event.altKey;
