"""`wamp-py bin`: what an agent forgets waits 30 days, for the person to restore or erase."""

import argparse

from wamp_py.memory.call import Call
from wamp_py.native.cli.space_options import add_space_options, chosen_space
from wamp_py.native.cli.store_options import add_store_options, open_from
from wamp_py.native.cli.terminal import line


def configure(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--restore", nargs="+", metavar="ID", help="put back entries or relations")
    action.add_argument("--empty", action="store_true", help="erase everything in the bin")
    action.add_argument("--erase", nargs="+", metavar="ID", help="erase these for good")
    add_space_options(parser)
    add_store_options(parser)


async def run(args: argparse.Namespace) -> None:
    async with open_from(args, create=False) as memory:
        call = Call(space=await chosen_space(args, memory))
        if args.restore:
            print(f"Restored: {len(await memory.bin.restore(call, args.restore))}")
        elif args.empty or args.erase:
            print(f"Erased: {await memory.bin.empty(call, args.erase)}")
        else:
            for entry in (each.entry for each in await memory.bin.contents(call)):
                print(f"{entry.id}  {line(entry.text, entry.created, entry.tags)}")
            for relation, source, target, *_ in await memory.bin.relations(call):
                text = f"{source.text:.40} → {relation.type} → {target.text:.40}"
                print(f"{relation.id}  {line(text, relation.created)}")
