"""What an import does about keys and passwords."""

from tests.transfer.files import Read
from tests.transfer.stores import bring, export, preview, texts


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
