import * as sdk from "wamp-py";
import { personalise } from "./personalise.ts";

const memory = window.wampPy;
if (!memory) throw new Error("The script tag did not load. Run `npm run memory`.");

memory.setWords({ Memory: "About you", Codex: "Notes" });
personalise(memory, element("#greeting"), element("#known"));

// The element starts the engine, so it is added only when the visitor asks for it.
element("#review").addEventListener("click", () => {
  element("#review").replaceWith(document.createElement("wamp-memory"));
});

const client = sdk.initMemoryClient({
  appName: "Trip planner",
  appId: "trips",
  enableWrite: true,
});

onSubmit("#remember", async (text) => {
  const { error } = await sdk.contributeMemory(await client, sdk.createMemories(text));
  return error?.message ?? "Remembered.";
});

onSubmit("#recall", async (text) => {
  const { data, error } = await sdk.getContext(await client, { relevanceQuery: text, topK: 1 });
  return error?.message ?? data?.memories[0]?.text ?? "Nothing is remembered about that.";
});

/** Shows what `answer` makes of the text in this form. */
function onSubmit(selector: string, answer: (text: string) => Promise<string>) {
  const form = element<HTMLFormElement>(selector);
  const output = element<HTMLOutputElement>("output");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    output.value = "One moment…";
    output.value = await answer(String(new FormData(form).get("text")));
  });
}

function element<Found extends Element>(selector: string) {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}
