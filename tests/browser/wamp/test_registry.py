"""The registry with other people's providers in it. None of this starts the engine."""

import pytest

from tests.browser.support.wamp import APP, record_events, texts, wamp

ADD_PROVIDER = """([id, behaviour, memories]) => agentMemory.registerProvider({
  providerId: id, providerName: id, version: "1.0.0",
  getProviderInfo: () => ({ features: [] }),
  isPermissionGranted() { if (behaviour === "broken") throw new Error("no"); return true; },
  getContext: {
    answers: async () => ({ success: true, data: { memories } }),
    fails: async () => ({ success: false, error: "The disk is on fire" }),
    babbles: async () => 42,
    hangs: () => new Promise(() => {}),
  }[behaviour] ?? (() => { throw new Error("Boom"); }),
})"""


def add(page, provider_id, behaviour="answers", **relevance):
    memories = [
        {"text": text, "relevance": score, "timestamp": len(text), "source": provider_id}
        for text, score in relevance.items()
    ]
    page.evaluate(ADD_PROVIDER, [provider_id, behaviour, memories])


def provider_ids(page):
    return page.evaluate("agentMemory.getProviders().map((each) => each.providerId)")


@pytest.fixture
def page(module_host, chromium):
    return chromium.open(module_host.page())


def test_providers_come_and_go_with_events(page):
    events = record_events(
        page,
        "agentMemoryProviderRegistered",
        "agentMemoryProviderUnregistered",
        "agentMemory:provider-registered",
    )
    page.evaluate("""() => {
      const listener = (event) => heard.push([event.type, event.detail]);
      agentMemory.addEventListener("provider-unregistered", listener);
      agentMemory.addEventListener("provider-registered", listener);
      agentMemory.removeEventListener("provider-registered", listener);
    }""")
    add(page, "notes")
    assert wamp(page, "getStatus")["providerCount"] == 2
    assert [wamp(page, "unregisterProvider", "notes") for _ in range(2)] == [True, False]
    assert [(kind, detail["providerId"]) for kind, detail in events()] == [
        ("agentMemory:provider-registered", "notes"),
        ("agentMemoryProviderRegistered", "notes"),
        ("provider-unregistered", "notes"),
        ("agentMemoryProviderUnregistered", "notes"),
    ]


def test_the_default_provider_answers_and_is_listed_first(page):
    add(page, "notes", tea=1)
    assert wamp(page, "getContext")["metadata"]["provider"]["id"] == "wamp-py"
    assert wamp(page, "setDefaultProvider", "nobody") is False
    assert wamp(page, "setDefaultProvider", "notes") is True
    assert provider_ids(page) == ["notes", "wamp-py"]
    assert texts(wamp(page, "getContext")) == ["tea"]
    assert wamp(page, "isPermissionGranted") is True


def test_aggregation_merges_ranks_and_reports_those_that_failed(page):
    add(page, "a", tea=0.9, Walnuts=0.4, rain=0.1)
    add(page, "b", walnuts=0.95, cycling=0.5)
    for behaviour in ("hangs", "throws", "fails", "babbles", "broken"):
        add(page, behaviour, behaviour)
    options = {"topK": 3, "providerOptions": {"timeoutMs": 50}}

    result = wamp(page, "getAggregatedContext", {"relevanceQuery": "food", **options})
    assert texts(result) == ["walnuts", "tea", "cycling"]
    assert result["providers"] == ["a", "b"]
    assert result["metadata"]["conflictsResolved"] == 1
    assert {id_: each.get("code") for id_, each in result["providerResults"].items()} == {
        "wamp-py": "PERMISSION_DENIED",
        "a": None,
        "b": None,
        "hangs": "NETWORK_ERROR",
        **dict.fromkeys(["throws", "fails", "babbles", "broken"], "PROVIDER_ERROR"),
    }
    assert result["providerResults"]["fails"]["error"] == "The disk is on fire"

    newest_first = texts(wamp(page, "getAggregatedContext", options))
    assert newest_first == ["walnuts", "cycling", "rain"]


def test_each_failure_has_its_own_code(page):
    def code(method, *arguments):
        return wamp(page, method, *arguments)["error"]["code"]

    assert code("getAggregatedContext") == "PERMISSION_DENIED"
    assert code("getContext", {}, "nobody") == "NOT_AVAILABLE"
    assert code("requestPermission", APP, "nobody") == "NOT_AVAILABLE"
    add(page, "throws", "throws")
    assert code("getContext", {}, "throws") == "PROVIDER_ERROR"
    assert code("contributeMemory", [], "test", "throws") == "NOT_AVAILABLE"
    assert code("getAggregatedContext") == "NO_DATA"
    circular = "() => { const a = {}; a.a = a; return agentMemory.getContext(a); }"
    assert page.evaluate(circular)["error"]["code"] == "INVALID_OPTIONS"


def test_a_registry_that_is_already_there_is_joined(module_host, chromium):
    module_host.add(
        "/first.js",
        """const all = [{ providerId: "first" }];
        window.first = window.agentMemory =
          { registerProvider: (each) => all.push(each), getProviders: () => all };
        addEventListener("agentMemoryReady", (e) => { window.ready = e.detail.providerId; });""",
    )
    head = '<script src="/first.js"></script>' + module_host.script_tag()
    page = chromium.open(module_host.page(head=head))
    assert page.evaluate("[agentMemory === first, ready]") == [True, "wamp-py"]
    assert provider_ids(page) == ["first", "wamp-py"]
