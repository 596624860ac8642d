"""Events as the three real programs sent them, with other words and folders put in."""

import json
from pathlib import Path

RECORDED = json.loads(Path(__file__).with_name("events.json").read_text())


def event(client, moment, folder, session="one", prompt="", reply="", **members):
    words = {"PROMPT": prompt, "REPLY": reply}
    recorded = RECORDED[client][moment]
    filled = {name: words.get(str(value), value) for name, value in recorded.items()}
    return json.dumps(filled | {"cwd": str(folder), "session_id": session} | members).encode()
