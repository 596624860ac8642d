"""The generated types say what the tools really take and give."""

import shutil
import subprocess
from typing import Literal, get_args, get_origin, is_typeddict

from scripts.tool_outputs import OUTPUTS
from tests.manual import ROOT
from wamp_py.protocol.validation import members_of, shape_of
from wamp_py.tools.definitions import TOOLS

# tsc also fails where an expected error does not occur.
CALLS = """
import type { Entry, ToolResult, WampPy } from "./sdk/sdk.js";
declare const wampPy: WampPy;
declare const chosen: string;

const found = await wampPy.callTool("recall_lore", { query: "food", since: 0, tags: null });
export const best: number | string = found.ok ? found.entries[0].relevance : found.error.code;
export const maybe: [Entry[] | undefined, string | undefined] = [found.entries, found.error?.code];
const related = await wampPy.callTool("memory_unified_get_related", { id: "a", direction: "in" });
export const kind: string | false = related.ok && related.memories[0].relation.type;
await wampPy.callTool("list_lore");
await wampPy.callTool("list_lore", undefined, { space: "work" });
export const any: ToolResult = await wampPy.callTool(chosen, { whatever: 1 });
export const loose: unknown = any.entries;
export const widened: ToolResult = found;

// @ts-expect-error: no such tool
await wampPy.callTool("recal_lore", { query: "food" });
// @ts-expect-error: no such argument
await wampPy.callTool("recall_lore", { query: "food", limt: 5 });
// @ts-expect-error: not text
await wampPy.callTool("recall_lore", { query: 5 });
// @ts-expect-error: the query is required
await wampPy.callTool("recall_lore");
// @ts-expect-error: no such direction
await wampPy.callTool("memory_unified_get_related", { id: "a", direction: "up" });
// @ts-expect-error: it may have failed
found.entries[0];
// @ts-expect-error: no such member
found.ok && found.entires;
// @ts-expect-error: no such format
wampPy.exportFile({ format: "pdf" });
"""


def check(value, hint, path):
    if is_typeddict(hint):
        members = members_of(hint)
        assert hint.__required_keys__ <= value.keys() <= members.keys(), (
            f"{path}: see tool_outputs.py"
        )
        for name, member in value.items():
            check(member, members[name].hint, f"{path}.{name}")
    elif get_origin(hint) is list:
        for each in value:
            check(each, shape_of(*get_args(hint)).hint, f"{path}[]")
    elif get_origin(hint) is Literal:
        assert value in get_args(hint), path
    else:
        assert isinstance(value, int | float if hint is float else get_origin(hint) or hint), path


def test_strict_typescript_takes_right_calls_and_refuses_wrong_ones(tmp_path):
    shutil.copytree(ROOT / "web/sdk", tmp_path / "sdk", ignore=shutil.ignore_patterns("*.js"))
    (tmp_path / "calls.mts").write_text(CALLS)
    tsc = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--module", "preserve"]
    done = subprocess.run([*tsc, "calls.mts"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


async def test_results_have_the_declared_members_and_no_others(app):
    called = set()

    async def call(name, **arguments):
        result = await app.tool(name, **arguments)
        assert result.pop("ok") and result.pop("space"), result
        check(result, OUTPUTS[name], name)
        called.add(name)
        return result

    old = (await call("record_lore", text="I live in Oslo", tags=["home"], pinned=True))["entry"]
    new = (await call("record_lore", text="I live in Bern", supersedes=old["id"]))["entry"]
    await call("record_lore", text="I live in Bern")
    long = (await call("memory_unified_store", content="Oats. " * 2000 + "A home in Bern."))["id"]
    await call("revise_lore", id=new["id"], expected_version=new["version"], pinned=True)
    await call("recall_lore", query="home in Bern")
    await call("list_lore", limit=1)
    await call("list_lore", id=old["id"])
    await call("list_lore", id=long)
    await call("memory_unified_retrieve", id=long)
    await call("memory_unified_search", query="home in Bern")
    await call("memory_unified_relate", source_id=new["id"], target_id=long, relation_type="in")
    await call("memory_unified_get_related", id=new["id"])
    await call("get_user_memory_context", relevanceQuery="I live", topK=1)
    await call("forget_lore", id=new["id"])
    assert called == TOOLS.keys() - {"recall_memcode"}
