"""Files that are read better today than by release 0.1.

That release imported each into a space named as its key, and then wrote the backup
fixtures/imported-by-0.1.json. Neither these files nor that backup may change.
"""

import json
from pathlib import Path

CASES = Path(__file__).parent / "cases"
CHECKLIST = {
    "isTrashed": False,
    "title": "Shop",
    "listContent": [{"text": "milk", "isChecked": False}, {"text": "oats", "isChecked": True}],
    "userEditedTimestampUsec": 1717200000000000,
}
VAULT = {
    "People/Omar Haddad.md": "# Notes\nLives in Cairo",
    "2024-06-01.md": "## Morning\n- Ran\n## Evening\n- Read",
    "pages/Tea.md": "tags:: drinks\n\n- Green is best\n-\n",
}
# A name, and the content; for a zip, its files.
FILES = {
    "books": ("books.csv", "Title,Author,Notes\nDune,Frank Herbert,Loved it\n"),
    "birthdays": ("days.csv", "Name,Birthday\nAnn Weber,1990-04-02\nBob Stone,1985-11-30\n"),
    "contacts": (
        "people.csv",
        "Name,Email,Phone\nAnn,ann@example.com,555 1234\nBo,bo@example.com,555 9\n",
    ),
    "diets": ("diets.csv", "Name,Notes\nAnn Weber,Vegetarian\nBob Stone,Vegetarian\n"),
    "sentences": (
        "",
        "My sister lives in Lisbon with her two cats\nThe car needs new tyres before the winter\n"
        "Our anniversary is on the fourteenth of June.",
    ),
    "number-sign": ("", "# of kids is 3\nLikes jazz\nLives in Oslo"),
    "vault": ("vault.zip", VAULT),
    "checklist": ("takeout.zip", {"Takeout/Keep/Shop.json": json.dumps(CHECKLIST)}),
    **{
        Path(name).stem: (name, (CASES / name).read_bytes())
        for name in (
            *("2024-06-01.md", "chatgpt-entity-marker.json", "claude-edited-branch.json"),
            *("gemini-activity.json", "keep-title.zip", "mcp-object-observations.jsonl"),
            "openmemory-backup.zip",
        )
    },
}
