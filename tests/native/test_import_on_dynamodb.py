import json

import boto3
import pytest

from tests.transfer.files import FIXTURES
from tests.transfer.stores import numbered
from wamp_py.native.cli import main

pytestmark = pytest.mark.slow


def test_imports_fit_its_transactions_and_make_no_table_of_a_sites(
    tmp_path, capsys, dynamodb_url, dynamodb_address, endpoint
):
    def run(*words):
        assert main([*map(str, words), "--db", dynamodb_url, "--model", endpoint.url]) == 0
        return capsys.readouterr()

    assert "not made in an outside database" in run("import", FIXTURES / "backup-format-1.json").err
    client = boto3.client("dynamodb", endpoint_url=f"http://{dynamodb_address}")
    assert not [name for name in client.list_tables()["TableNames"] if name.endswith("scores")]

    before = json.loads(run("export").out)["records"]
    (tmp_path / "many.txt").write_text(numbered(120))
    (tmp_path / "one.txt").write_text("Alone")
    added = run("import", tmp_path / "many.txt").out
    replaced = run("import", tmp_path / "one.txt", "--replace").out
    assert "removed 123" in replaced
    for printed in (replaced, added):
        run("import", "--undo", printed.split()[-1])
    assert json.loads(run("export").out)["records"] == before
