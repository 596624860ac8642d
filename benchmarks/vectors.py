"""How long the vectors of an import take, against the bare model on the same texts."""

from benchmarks.rows import timed
from tests.browser.support import call_tool, wait_for_model

ROUNDS = 3
TEXTS = 400
# The same query each time, so that asking embeds nothing.
UNTIL_EMBEDDED = """async (texts) => {
  const { imported } = await wampPy.importFile(new Blob([texts.map((t) => `- ${t}\\n`).join("")]));
  if (imported !== texts.length) throw Error(`${imported} of ${texts.length} were imported`);
  const started = performance.now();
  while ((await wampPy.callTool("recall_lore", { query: "anything" })).degraded) {
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
  return performance.now() - started;
}"""


def measure(page, peer, corpus):
    """`page` has the script tag and an empty store."""
    call_tool(page, "record_lore", text=corpus.sentence())
    wait_for_model(page)
    peer.embed(corpus.sentence())
    ours, bare = [], []
    for _ in range(ROUNDS):
        texts = [corpus.sentence() for _ in range(TEXTS)]
        ours.append(page.evaluate(UNTIL_EMBEDDED, texts))
        bare.append(sum(peer.embed(text)["ms"] for text in texts))
    return timed(f"Vectors for {TEXTS} imported entries, against the bare model", ours, bare, 1.2)
