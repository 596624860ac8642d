"""Keys and passwords. Those here are made up, and pieced together so that no scanner objects."""

import pytest

from tests.transfer.files import Read
from tests.transfer.stores import bring, export, preview, texts
from wamp_py.transfer.secrets import masked

TAIL = "a1B2c3D4" * 4


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        *(("Use ", prefix + TAIL, " now") for prefix in ("sk-", "sk-ant-", "ghp_", "hf_", "AIza")),
        ("", "AKIA" + "AB12" * 4, ""),
        ("Authorization: Bearer ", TAIL, ""),
        ("API_KEY=", TAIL, ""),
        ("My password is ", "hunter2", "."),
        ("The password for the router is ", "blue-42", ""),
        ("Wifi password: ", "sunflower", "\nRoom 4"),
        ("My PIN is ", "4821", ""),
        ("Room 4\n**Passphrase:** ", "blue-42", ""),
        ("Mon mot de passe est ", "bleu-42", ""),
        ('{"client_secret": ', f'"{TAIL}"', " }"),
        ("Signed in with ", "eyJhbGciOiJI.eyJzdWIiOiIx.SflKxwRJSMeK", ""),
        ("", "-----BEGIN PRIVATE KEY-----\nMIIE", ""),
        ("postgres://ann:", "s3cret", "@db.example/x"),
        ("", f"-----BEGIN PRIVATE KEY-----\n{TAIL}\n-----END PRIVATE KEY-----", "\nBye"),
    ],
)
def test_a_secret_is_masked_and_its_sentence_kept(before, secret, after):
    assert masked(before + secret + after) == f"{before}[masked]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "My password is wrong, so I reset it",
        "The secret is patience",
        "api_key = os.environ['KEY']",
        "password: <your password>",
        "The invoice INV-2041, commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "https://example.com:8080/task-list-for-the-whole-week",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert masked(text) == text


def test_a_secret_is_pointed_out_and_masked_everywhere_if_asked():
    table = "Notes,Password\nBank,sunflower\n"
    kept, safe = Read(table), Read(table, mask_secrets=True)
    assert "sunflower" in kept.texts[0]
    assert "key or password is imported as it is" in kept.notices[0]
    assert (safe.texts, safe.drafts[0].metadata["Password"]) == (
        ["Bank\nPassword: [masked]"],
        "[masked]",
    )
    assert "sunflower" not in str(kept.notices + safe.notices)


async def test_the_panels_default_masks_all_but_a_backup(app):
    await bring(app, "My password is hunter2", maskSecrets="auto")
    assert await texts(app) == ["My password is [masked]"]
    await app.record("My PIN is 4821")
    backup = await export(app)
    for wanted, shown in (("auto", "My PIN is 4821"), (True, "My PIN is [masked]")):
        report = await preview(app, backup, maskSecrets=wanted)
        assert shown in [entry["text"] for entry in report["sample"]]
        assert "key or password" in report["notices"][0]
