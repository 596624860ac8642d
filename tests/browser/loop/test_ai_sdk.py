"""The middleware from the npm package, with the real AI SDK, against a scripted endpoint."""

import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

from scripts.release import write_npm_package
from tests.browser.examples.conftest import install
from tests.browser.support import call_tool, wait_until
from tests.scribe.scripted import ScriptedEndpoint, Streamed, delta, says


def bundled(site, folder):
    install(folder / "node_modules", write_npm_package(site, folder))
    shutil.copy(Path(__file__).with_name("ai_sdk.mts"), folder)
    tools = folder / "node_modules/.bin"
    checks = ["--strict", "--noEmit", "--skipLibCheck", "--module", "preserve"]
    subprocess.run([tools / "tsc", *checks, "ai_sdk.mts"], cwd=folder, check=True)
    return subprocess.check_output([tools / "esbuild", "--bundle", "ai_sdk.mts"], cwd=folder)


def test_it_keeps_the_chat_and_brings_it_back_outside_the_system_prompt(
    site, tmp_path, serve, chromium
):
    host = serve(csp=None)
    script = host.add("/app.js", bundled(site, tmp_path))
    page = chromium.open(host.page(f'<script src="{script}"></script>', model="off"))

    def turns():
        return [each["text"] for each in call_tool(page, "list_lore", tags=["chat"])["entries"]]

    with closing(ScriptedEndpoint()) as endpoint:

        def ask(conversation, how, *texts):
            roles = ["user", "assistant"] * len(texts)
            messages = [{"role": r, "content": t} for r, t in zip(roles, texts, strict=False)]
            return page.evaluate(
                "(args) => ask(...args)", [endpoint.url, conversation, messages, how]
            )

        said = ["I'm allergic to peanuts.", "Noted.", "Dinner?", "Try dal.", "Dessert?", "Pears."]
        endpoint.will(*map(says, said[1::2]))
        assert ask("first", "stream", said[0]) == "Noted."
        wait_until(page, lambda: len(turns()) == 2)
        page.reload()
        assert ask("second", "generate", said[2]) == "Try dal."
        assert ask("second", "stream", *said[2:5]) == "Pears."
        wait_until(page, lambda: "Pears." in turns())
        overloaded = 'data: {"error": {"message": "Overloaded"}}\n\n'
        endpoint.will(Streamed([delta(content="Nuts are fine"), overloaded]), says("No."))
        ask("third", "stream", "Nuts?")
        ask("third", "stream", "Nuts?")
        wait_until(page, lambda: "No." in turns())

    assert turns()[::-1] == [*said, "Nuts?", "No."]
    for body in endpoint.bodies[1:]:
        *earlier, latest = body["messages"]
        assert earlier[0] == {"role": "system", "content": "You are a cook."}
        assert "peanuts" in json.dumps(latest) and "peanuts" not in json.dumps(earlier)
