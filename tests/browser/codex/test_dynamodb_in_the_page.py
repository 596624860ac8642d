"""The page's own engine, through the AWS SDK for JavaScript and through `wampPy.dispatch`."""

import subprocess

import numpy as np
import pytest

from wamp_py.codex.store.matrices import rounded
from wamp_py.memory.store.schema import search_request

PROGRAM = """async ({ awsUrl, sdkUrl }) => {
  const { DynamoDB } = await import(awsUrl);
  const { dynamoDbConfig } = await import(sdkUrl);
  const client = new DynamoDB(dynamoDbConfig());
  const TableName = "orders";
  const Key = { pk: { S: "é😀" } };
  await client.createTable({
    TableName,
    KeySchema: [{ AttributeName: "pk", KeyType: "HASH" }],
    AttributeDefinitions: [{ AttributeName: "pk", AttributeType: "S" }],
    BillingMode: "PAY_PER_REQUEST",
  });
  const Item = { ...Key, seal: { B: Uint8Array.of(0, 255) }, total: { N: "0.10" } };
  await client.transactWriteItems({ TransactItems: [{ Put: { TableName, Item } }] });
  const nameOf = (error) => error.name;
  const ConditionExpression = "attribute_not_exists(pk)";
  const failed = await client.deleteItem({ TableName, Key, ConditionExpression }).catch(nameOf);
  const abortSignal = AbortSignal.abort();
  const aborted = await client.deleteItem({ TableName, Key }, { abortSignal }).catch(nameOf);
  const found = (await client.getItem({ TableName, Key })).Item;

  await wampPy.callTool("record_lore", { text: "The ferry leaves at dawn" });
  const { Items } = await client.scan({ TableName: "codex" });
  const texts = Items.map((item) => item.text.S);
  return { pk: found.pk.S, seal: [...found.seal.B], total: found.total.N, failed, aborted, texts };
}"""


def test_the_aws_sdk_works_in_the_page_with_no_network(module_host, chromium, pytestconfig):
    host = module_host
    bundle = subprocess.run(
        ["npx", "esbuild", "--bundle", "--format=esm", "--minify"],
        input='export { DynamoDB } from "@aws-sdk/client-dynamodb";',
        cwd=pytestconfig.rootpath,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    # The page's CSP allows no other origin, so an answer can only have come from the engine.
    page = chromium.open(host.page())
    urls = {"awsUrl": host.add("/aws.js", bundle), "sdkUrl": f"{host.base}sdk.js"}
    assert page.evaluate(PROGRAM, urls) == {
        "pk": "é😀",
        "seal": [0, 255],
        "total": "0.1",
        "failed": "ConditionalCheckFailedException",
        "aborted": "AbortError",
        "texts": ["The ferry leaves at dawn"],
    }


@pytest.mark.parametrize(("levels", "length"), [(40, 1), (2000, 1), (0, 17_000_000)])
def test_deep_and_oversized_bodies_get_a_400_and_the_engine_lives(
    module_host, chromium, levels, length
):
    statuses = chromium.open(module_host.page()).evaluate(
        """async ([levels, length]) => {
          let value = { S: "x".repeat(length) };
          while (levels--) value = { L: [value] };
          const bad = await wampPy.dispatch("PutItem", { TableName: "codex", Item: { value } });
          return [bad.status, (await wampPy.dispatch("ListTables", {})).status];
        }""",
        [levels, length],
    )
    assert statuses == [400, 200]


def test_search_vectors_is_exact_among_rounded_vectors_that_nearly_tie(host, chromium):
    """These are multiplied by the worker's own WebAssembly, with a query of 16 bits."""
    chance = np.random.default_rng(0)
    centre = chance.standard_normal(384, np.float32)
    spreads = np.repeat(np.float32([0.02, 2]), 50)[:, None]
    matrix = np.array([*map(rounded, centre + spreads * chance.standard_normal((100, 384), "f4"))])
    page = chromium.open(host.page(model="off"))

    def dispatch(target, body):
        reply = page.evaluate("(request) => wampPy.dispatch(...request)", [target, body])
        assert reply["status"] == 200, reply
        return reply["body"]

    def numbers(vector):
        return [{"N": str(number)} for number in vector]

    for row, vector in enumerate(matrix):
        item = {
            "pk": {"S": "codex#raw"},
            "sk": {"S": str(row)},
            "embedding": {"L": numbers(vector)},
        }
        dispatch("PutItem", {"TableName": "codex", "Item": item})
    for query in (centre, -centre, matrix[70]):
        found = dispatch("SearchVectors", search_request("raw", numbers(query), 10))
        cosines = matrix.astype(float) @ query / np.linalg.norm(matrix.astype(float), axis=1)
        rows = [int(each["Item"]["sk"]["S"]) for each in found["SearchResults"]]
        assert rows == np.argsort(-cosines)[:10].tolist()
