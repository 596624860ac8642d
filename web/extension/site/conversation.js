// Hands each sent message to the engine under its conversation's address, and asks about new facts.

import { deliver } from "../deliver.js";
import { isCommand, onReal } from "./events.js";
import { openFrame } from "./overlay.js";
import { watchSending } from "./sending.js";

/** How long after a first message a site may still give its conversation an address. */
const NAMED_WITHIN_MS = 60e3;

/** @param {() => boolean} isOn @param {() => boolean} isKeeping also false while paused */
export function keepMessages(isOn, isKeeping) {
  /** The first since the person last did anything that could lead elsewhere. @type {{address: string, at: number} | undefined} */
  let first;

  function followAddress() {
    if (!first || first.address === location.href) return;
    const { address: before, at: since } = first;
    first =
      Date.now() - since < NAMED_WITHIN_MS ? { address: location.href, at: since } : undefined;
    if (first) deliver("sites", "sites.moved", { before, address: location.href, since });
  }

  watchSending(isOn, async ({ text, address, at }) => {
    if (!isKeeping()) return;
    const reply = deliver("sites", "sites.sent", { text, address });
    first ??= { address, at };
    followAddress();
    const { result } = await reply;
    if (result?.suggestions.length) ask(result);
  });

  const leave = () => {
    first = undefined;
  };
  onReal("pointerdown", leave);
  onReal("keydown", (event) => isCommand(event) && leave());
  navigation.addEventListener("currententrychange", ({ navigationType }) =>
    navigationType === "traverse" ? leave() : followAddress(),
  );
}

/** @type {import("./overlay.js").Frame | undefined} */
let prompt;

/** @param {object} found the suggestions, and their space */
function ask(found) {
  prompt ??= openFrame("prompt", "Remember this?", {
    hear: ({ height }) => prompt?.place({ height }),
    onClose: () => {
      prompt = undefined;
    },
  });
  prompt.tell(found);
}
