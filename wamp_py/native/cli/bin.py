"""`wamp-py bin`: what an agent forgets waits 30 days, for the person to restore or erase."""

import argparse
import asyncio

from wamp_py.memory.call import Call
from wamp_py.native.cli.search import line
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import add_store_options, open_from


def configure(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--restore", nargs="+", metavar="ID", help="put these entries or relations back"
    )
    action.add_argument("--empty", action="store_true", help="erase everything in the bin")
    action.add_argument("--erase", nargs="+", metavar="ID", help="erase these for good")
    add_space_options(parser)
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    asyncio.run(_run(args))


async def _run(args: argparse.Namespace) -> None:
    async with open_from(args, create=False) as memory:
        call = Call(space=await chosen_space(args, memory))
        if args.restore:
            print(f"Restored: {len(await memory.bin.restore(call, args.restore))}")
        elif args.empty or args.erase:
            print(f"Erased: {await memory.bin.empty(call, args.erase)}")
        else:
            for each in await memory.bin.contents(call):
                print(f"{each.entry.id}  {line(each.entry.to_json())}")
            for relation, source, target, *_ in await memory.bin.relations(call):
                text = f"{source.text:.40} → {relation.type} → {target.text:.40}"
                shown = {"text": text, "tags": [], "created": relation.created}
                print(f"{relation.id}  {line(shown)}")
