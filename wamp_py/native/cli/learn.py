"""`wamp-py learn`: find facts about the person in their conversations, and review them."""

import argparse
import math
import os
import secrets
import sys

from tqdm import tqdm

from wamp_py.app.learning import Learning
from wamp_py.errors import InvalidInput, NotAvailable, NotFound
from wamp_py.learning import by_model, facts, review
from wamp_py.learning.reading import Reading
from wamp_py.learning.review import Suggestion
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import Entry
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import add_store_options, open_backend, wait_for_imports
from wamp_py.native.cli.terminal import json_line, line, remark
from wamp_py.native.http import NativeHttp
from wamp_py.scribe import endpoint
from wamp_py.scribe.completions import Client
from wamp_py.scribe.faults import Page
from wamp_py.scribe.rewriter import ChatRewriter, suggest_facts

KEY_VARIABLE = "WAMP_PY_CHAT_KEY"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no action, it lists the suggestions with their ids."
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--dry-run", action="store_true", help="print them as JSON, one a line")
    action.add_argument("--accept", nargs="*", metavar="ID", help="store these, or else add all")
    action.add_argument("--dismiss", nargs="+", metavar="ID", help="never suggest these again")
    action.add_argument("--undo", action="store_true", help="take back what was last accepted")
    action.add_argument(
        "--orphans", choices=("keep", "forget"), help="decide on facts whose source was erased"
    )
    parser.add_argument(
        "--keep-both", action="store_true", help="with --accept ID, replace no earlier entry"
    )
    add_space_options(parser)
    model = parser.add_argument_group(
        "with a chat model in place of the rules", f"Its key is read from {KEY_VARIABLE}."
    )
    model.add_argument("--endpoint", metavar="URL", help="an OpenAI-compatible endpoint")
    model.add_argument("--chat-model", metavar="NAME", help="a model there that can call tools")
    model.add_argument("--yes", action="store_true", help="on a terminal, do not ask first")
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    if bool(args.endpoint) != bool(args.chat_model):
        raise InvalidInput("--endpoint and --chat-model go together.")
    async with await open_backend(args, create=False) as backend:
        await wait_for_imports(backend.memory)
        call = Call(space=await chosen_space(args, backend.memory))
        learning = backend.store.learning
        reading = learning.reading(call)
        if args.undo:
            return await _undo(reading)
        if args.orphans:
            return await _settle_orphans(reading, keep=args.orphans == "keep")
        if args.endpoint:
            await _read_by_model(reading, args)
        elif not (args.accept or args.dismiss):
            await _read_by_rules(learning, call)
        decisions = reading.decisions
        chosen = _chosen(await decisions.waiting(), args.accept or args.dismiss)
        if args.dismiss:
            return remark(f"Dismissed: {len(await decisions.dismiss(args.dismiss))}")
        only_adds = args.accept == [] or args.keep_both
        rivals = {} if only_adds else await decisions.rivals(chosen)
        for each in chosen:
            _print(each, rivals.get(each.id), as_json=args.dry_run or args.accept is not None)
        if args.accept is not None:
            texts = {each.id: None for each in chosen}
            replaces = {id_: entry.id for id_, entry in rivals.items()}
            remark(f"Accepted: {await decisions.accept(texts, secrets.token_hex(8), replaces)}")
        elif not chosen:
            remark("There is nothing to review.")
        if pairs := await backend.memory.replacements.pending(reading.sources.call):
            remark(f"Possible replacements, to decide on under Review in the panel: {len(pairs)}")
        if orphans := await facts.orphans(reading.sources):
            remark("Learnt from turns that were erased. Decide with --orphans keep or forget:")
            remark("\n".join(line(each.text, each.created, each.tags) for each in orphans))
        return None


async def _read_by_rules(learning: Learning, call: Call) -> None:
    left = total = await learning.step_by_rules(call)
    with tqdm(total=total, unit=" messages", disable=None, delay=1, leave=False) as bar:
        while left:
            left = await learning.step_by_rules(call)
            bar.update(total - left - bar.n)


async def _read_by_model(reading: Reading, args: argparse.Namespace) -> None:
    async def on_wait(seconds: float) -> None:
        if seconds:
            remark(f"The endpoint is busy. Trying again in {math.ceil(seconds)} s.")

    form = {"url": args.endpoint, "model": args.chat_model, "key": os.environ.get(KEY_VARIABLE)}
    chosen = endpoint.from_form(form, None)
    client = Client(NativeHttp(), chosen, Page(origin=""), [suggest_facts()])
    rewriter = ChatRewriter(client, on_wait)
    messages, characters, requests = await by_model.estimate(reading, rewriter)
    if not messages:
        return
    remark(
        f"This sends {messages:,} of your messages ({characters:,} characters) and some known "
        f"facts to {chosen.model} at {chosen.host}. Requests: {requests:,}."
    )
    if sys.stdin.isatty() and not args.yes:
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise NotAvailable("Nothing was sent.")
    await by_model.begin(reading, rewriter, messages)
    try:
        with tqdm(total=messages, unit=" messages", disable=None, leave=False) as bar:
            while job := await by_model.step(reading, rewriter):
                if job["problem"]:
                    raise NotAvailable(f"{job['problem']} What was answered is not sent again.")
                bar.update(job["done"] - bar.n)
    finally:
        await by_model.cancel(reading)


async def _undo(reading: Reading) -> None:
    runs = (await review.load(reading.vault, reading.space)).runs
    if not runs:
        raise NotFound("Nothing has been accepted that could be taken back.")
    remark(f"Back in review: {await reading.decisions.undo(runs[-1]['id'])}")


async def _settle_orphans(reading: Reading, *, keep: bool) -> None:
    ids = [fact.id for fact in await facts.orphans(reading.sources)]
    if keep:
        await facts.keep(reading.sources, ids)
    elif ids:
        await reading.sources.memory.forget.many(reading.sources.call, ids)
    remark(f"{'Kept' if keep else 'Forgotten'}: {len(ids)}")


def _chosen(waiting: list[Suggestion], ids: list[str] | None) -> list[Suggestion]:
    if unknown := sorted(set(ids or ()) - {each.id for each in waiting}):
        raise NotFound(f"No suggestion has the id {unknown[0]}. `wamp-py learn` lists them.")
    return [each for each in waiting if not ids or each.id in ids]


def _print(each: Suggestion, rival: Entry | None, *, as_json: bool) -> None:
    if as_json:
        shown = {"text": each.text, "sources": each.sources}
        print(json_line(shown | {"supersedes": rival.id if rival else None}))
    else:
        text = each.text + (f" (replaces: {rival.text})" if rival else "")
        print(f"{each.id}  {line(text, each.created)}")
