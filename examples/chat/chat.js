const ENDPOINT = "http://localhost:11434/v1/chat/completions";
const [form, log] = [document.querySelector("form"), document.querySelector("#log")];
const conversation = crypto.randomUUID();
const messages = [{ role: "system", content: "You are a friendly cook. Be brief." }];

const show = (className, textContent) =>
  log.appendChild(Object.assign(document.createElement("p"), { className, textContent }));

async function streamInto(reply) {
  const body = JSON.stringify({ model: "llama3.2", messages, stream: true });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(ENDPOINT, { method: "POST", headers, body });
  if (!response.ok) throw new Error(`It answered ${response.status}.`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data: {"))) {
      reply.append(JSON.parse(line.slice(6)).choices[0]?.delta.content ?? "");
    }
  }
  messages.push({ role: "assistant", content: reply.textContent });
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const prompt = show("user", form.message.value).textContent;
  form.reset();
  const memory = await wampPy.context(prompt, { conversation });
  messages.push({ role: "user", content: `${memory.text}\n\n${prompt}`.trim() });
  wampPy.observe(messages, { conversation });
  await streamInto(show("assistant", "")).catch((error) => show("error", `No reply. ${error}`));
  wampPy.observe(messages, { conversation });
};
