import type { Entry, WampPy } from "wamp-py";

/** Keeps the page's greeting in step with the memory, whichever tab or agent changes it. */
export function personalise(memory: WampPy, greeting: Element, list: Element) {
  let latest = 0;

  async function update() {
    const turn = ++latest;
    const entries = await newestEntries(memory);
    if (turn !== latest) return;
    greeting.textContent = entries.length
      ? "Welcome back. Your next trip will be planned around this:"
      : "Welcome. Say something about yourself, and this browser will remember it.";
    list.replaceChildren(
      ...entries.map(({ text }) =>
        Object.assign(document.createElement("li"), { textContent: text }),
      ),
    );
  }

  memory.addEventListener("change", update);
  update();
}

async function newestEntries(memory: WampPy): Promise<Entry[]> {
  // Asking this first spares a new visitor the engine's download.
  if (!(await memory.status()).entries) return [];
  const listed = await memory.callTool("list_lore", { limit: 3 });
  return listed.ok ? listed.entries : [];
}
