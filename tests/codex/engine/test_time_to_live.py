import pytest

from tests.codex.engine.support import Client

DAY = 86_400


def switch(table, enabled, attribute="until"):
    table.UpdateTimeToLive(TimeToLiveSpecification={"Enabled": enabled, "AttributeName": attribute})


def keys(table):
    return [each["pk"] for each in table.read_all()]


def test_it_is_switched_on_and_off(table, refused):
    with refused("already disabled"):
        switch(table, False)
    switch(table, True)
    assert table.DescribeTimeToLive() == {
        "TimeToLiveDescription": {"TimeToLiveStatus": "ENABLED", "AttributeName": "until"}
    }
    with refused("already enabled"):
        switch(table, True)
    with refused("active on a different AttributeName"):
        switch(table, True, "other")
    table.put(pk="kept", until=table.now + 1)
    switch(table, False)
    table.now += DAY
    assert keys(table) == ["kept"]


def test_an_expired_item_can_be_read_for_a_moment_and_is_then_gone_from_storage(table):
    switch(table, True)
    table.put(pk="expired", until=table.now - DAY, note="secret")
    table.put(pk="later", until=table.now + DAY)
    assert keys(table) == ["expired", "later"]
    table.now += 11
    assert keys(table) == ["later"]
    assert not any(b"secret" in record for record in table.storage.records.values())

    restarted = Client(table.storage)
    restarted.now += 2 * DAY
    assert keys(restarted) == []


@pytest.mark.parametrize("until", ["1", None, [1], 0])
def test_what_is_not_a_recent_time_never_expires(table, until):
    switch(table, True)
    table.put(pk="kept", until=until)
    table.now += DAY
    assert keys(table) == ["kept"]


def test_a_renewed_item_stays(table):
    switch(table, True)
    table.put(pk="renewed", until=table.now + 1)
    table.put(pk="renewed", until=table.now + 2 * DAY)
    table.now += DAY
    assert keys(table) == ["renewed"]
