import { sdk } from "./sdk.ts";

const client = await sdk.initMemoryClient({
  appName: "Trip planner",
  appId: "trips",
  enableWrite: true,
});

onSubmit("remember", async (text) => {
  const { error } = await sdk.contributeMemory(client, sdk.createMemories(text));
  return error?.message ?? "Remembered.";
});

onSubmit("recall", async (text) => {
  const { data, error } = await sdk.getContext(client, { relevanceQuery: text, topK: 1 });
  return error?.message ?? data?.memories[0]?.text ?? "Nothing is remembered about that.";
});

document.querySelector("#review")?.addEventListener("click", () => window.wampPy?.open());

/** Shows what `answer` makes of the text in the form with this id. */
function onSubmit(id: string, answer: (text: string) => Promise<string>) {
  const form = document.forms.namedItem(id);
  const output = document.querySelector("output");
  if (!form || !output) throw new Error(`The page has no form "${id}", or no output.`);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    output.value = "One moment…";
    output.value = await answer(String(new FormData(form).get("text")));
  });
}
