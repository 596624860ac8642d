"""`wamp-py dynamodb`, as a process, with the official clients and with hand-made requests."""

import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from decimal import Decimal
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import boto3
import pytest
from boto3.dynamodb.conditions import Attr, Key

from tests.codex.engine.support import definition, index, item, vector_index
from tests.manual import sample

COMMAND = [sys.executable, "-m", "wamp_py", "dynamodb"]
ACCOUNT = {"region_name": "local", "aws_access_key_id": "x", "aws_secret_access_key": "x"}


@contextmanager
def serving(*options):
    command = [*COMMAND, "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def url():
    with serving() as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    return boto3.client("dynamodb", endpoint_url=url, **ACCOUNT)


def post(url, body=b"{}", target="ListTables", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("POST", "/", body, {"X-Amz-Target": target, **headers})
        reply = connection.getresponse()
        assert reply.getheader("Access-Control-Allow-Origin") is None
        return reply.status, json.load(reply)


def test_boto3_s_table_resource(url):
    by_score = [index("by_score", "game", "score")]
    table = boto3.resource("dynamodb", endpoint_url=url, **ACCOUNT).create_table(
        **definition(types={"game": "S", "score": "N"}, GlobalSecondaryIndexes=by_score)
    )
    table.wait_until_exists()
    with table.batch_writer() as batch:
        for number in range(60):
            score = Decimal(number) / 4
            batch.put_item({"pk": f"p{number}", "game": "go", "score": score, "seal": b"\0\xff"})
    page = table.query(
        IndexName="by_score",
        KeyConditionExpression=Key("game").eq("go") & Key("score").between(1, 2),
        FilterExpression=Attr("pk").ne("p6"),
        ScanIndexForward=False,
    )
    assert [found["pk"] for found in page["Items"]] == ["p8", "p7", "p5", "p4"]
    assert page["Items"][0]["seal"] == b"\0\xff"
    pages = table.meta.client.get_paginator("scan").paginate(TableName=table.name, Limit=25)
    assert [page["Count"] for page in pages] == [25, 25, 10]
    table.delete()
    table.wait_until_not_exists()


def test_the_manuals_resource_reaches_it(url, client):
    client.create_table(**definition(TableName="from_the_manual"))
    names = {}
    exec(sample("docs/codex.md", "python").replace("http://127.0.0.1:8000", url), names)
    assert names["dynamodb"].Table("from_the_manual").table_status == "ACTIVE"


def test_boto3_gets_typed_errors_with_their_details(client):
    client.create_table(**definition(TableName="errors"))
    put = {"TableName": "errors", "Item": item(pk="a")}
    client.put_item(**put)
    put |= {
        "ConditionExpression": "attribute_not_exists(pk)",
        "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
    }
    with pytest.raises(client.exceptions.ConditionalCheckFailedException) as failed:
        client.put_item(**put)
    assert failed.value.response["Item"] == item(pk="a")
    with pytest.raises(client.exceptions.TransactionCanceledException) as cancelled:
        client.transact_write_items(TransactItems=[{"Put": put}])
    assert cancelled.value.response["CancellationReasons"][0]["Item"] == item(pk="a")
    with pytest.raises(client.exceptions.ResourceNotFoundException):
        client.describe_table(TableName="absent")


def test_boto3_searches_vectors(client):
    client.create_table(**definition(TableName="points", VectorIndexes=[vector_index("near")]))
    client.put_item(TableName="points", Item=item(pk="up", vec=[0, 1]))
    reply = client.search_vectors(
        TableName="points", IndexName="near", SearchVector=[{"N": "0"}, {"N": "-1"}], TopK=1
    )
    assert reply["SearchResults"] == [{"Item": item(pk="up"), "Score": 2}]


def test_the_javascript_sdk(url):
    script = Path(__file__).with_name("sdk_client.js")
    printed = subprocess.run(["node", script, url], check=True, stdout=subprocess.PIPE).stdout
    assert json.loads(printed) == {"seal": [0, 255], "error": "ConditionalCheckFailedException"}


def test_two_servers_on_one_file_lose_no_update_and_a_kill_loses_none(tmp_path):
    file = tmp_path / "tables.db"
    key = {"TableName": "things", "Key": item(pk="counter")}
    count_up = key | {"UpdateExpression": "ADD n :n", "ExpressionAttributeValues": item({":n": 1})}
    with serving("--db", file) as first, serving("--db", file) as second:
        post(first, json.dumps(definition()), "CreateTable")
        with ThreadPoolExecutor(6) as pool:
            body = json.dumps(count_up)
            replies = list(pool.map(lambda to: post(to, body, "UpdateItem"), [first, second] * 15))
    assert replies == [(200, {})] * 30
    with serving("--db", file) as restarted:
        assert post(restarted, json.dumps(key), "GetItem")[1]["Item"]["n"] == {"N": "30"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example:80"},
    ],
    ids=str,
)
def test_web_pages_and_foreign_hosts_are_refused(url, headers):
    body = json.dumps(definition(TableName="intruder"))
    status, reply = post(url, body, "CreateTable", **headers)
    assert (status, reply["__type"].partition("#")[2]) == (403, "AccessDeniedException")
    assert "intruder" not in post(url, Host="localhost:1")[1]["TableNames"]


DEEP_VALUE = '{"L":[' * 400 + '{"S":""}' + "]}" * 400


@pytest.mark.parametrize(
    ("body", "status", "complaint"),
    [
        (b"", 400, "not JSON"),
        (b'{"TableName": ', 400, "not JSON"),
        (b'{"TableName": "\xff"}', 400, "not JSON"),
        (b'{"Limit": NaN}', 400, "not JSON"),
        (b'{"Limit": ' + b"9" * 1_000_000 + b"}", 400, "not JSON"),
        (b"[]", 400, "must be a JSON object"),
        (b"[" * 5_000_000, 400, "nested too deeply"),
        (f'{{"TableName": "any", "Item": {{"a": {DEEP_VALUE}}}}}', 400, "Nesting Levels"),
        (b" " * (16 * 1024 * 1024 + 1), 413, "smaller parts"),
        ((b"{", b"}"), 411, "Content-Length"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_broken_body_gets_a_4xx(url, body, status, complaint):
    found, reply = post(url, body, "PutItem")
    assert found == status
    assert complaint in json.dumps(reply)


def test_an_oversized_body_is_refused_before_it_is_sent(url):
    assert post(url, b"", Content_Length=str(10**12))[0] == 413


def test_a_silent_connection_holds_up_nobody(url):
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as silent:
        silent.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert post(url)[0] == 200


def test_a_port_in_use_is_explained(url):
    port = str(urlsplit(url).port)
    ended = subprocess.run([*COMMAND, "--port", port], capture_output=True, text=True)
    assert ended.returncode == 1
    assert f"Cannot listen on port {port}" in ended.stderr
