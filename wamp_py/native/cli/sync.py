"""`wamp-py sync`: keep this memory the same on the person's other devices."""

import argparse
import asyncio
import os
import re
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from wamp_py.errors import Conflict, InvalidInput, NotAvailable
from wamp_py.native.cli.store_options import add_store_options, open_backend, wait_for_imports
from wamp_py.native.cli.terminal import printable, remark
from wamp_py.sync.link import NO_PAGE, Link, Target
from wamp_py.sync.questions import CHOICES, Answer
from wamp_py.sync.targets import KINDS
from wamp_py.urls import is_url

if TYPE_CHECKING:
    from wamp_py.native.backend.backend import Backend
    from wamp_py.sync.links import Sync

PASSWORD = "WAMP_PY_SYNC_PASSWORD"
WATCH_SECONDS = 2
ACTIONS = {
    "start": "make a key, send the store to TARGET, and print the link",
    "join": "ask for a link, or read it from standard input, and join with it",
    "status": "show the devices, the last round and what is waiting",
    "link": "print the link again",
    "name": "name this device NAME",
    "remove": "take a device that is gone off the list, by its name or its id",
    "pause": "run no rounds in the background",
    "resume": "run them again",
    "password": f"store the target's new password, from {PASSWORD}",
    "new-key": "shut out a lost device, and print the new link",
    "stop": "leave, and keep the entries",
}
ARGUMENTS = {"start": "TARGET", "join": "LINK", "name": "NAME", "remove": "DEVICE"}
HOW_TO_ANSWER = (
    "Run `wamp-py sync --yes` to erase them, or `wamp-py sync --answer keep` to keep them on "
    "every device."
)
HAS_LEFT = "This device left sync when it erased everything on all devices."
HOW_TO_KEEP_SOME = " `--answer keep_unsent` keeps only the new and changed."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(
        [
            "Without an action it runs one round. The actions:",
            *(f"  {name:9} {summary}" for name, summary in ACTIONS.items()),
            "",
            "TARGET is one of:",
            *(f"  {kind.usage}" for kind in KINDS.values()),
            f"Its password goes in {PASSWORD}.",
        ]
    )
    parser.add_argument("action", nargs="?", choices=ACTIONS, metavar="ACTION")
    parser.add_argument("argument", nargs="?", metavar="TARGET | LINK | NAME | DEVICE")
    parser.add_argument("--watch", action="store_true", help="run rounds until stopped")
    parser.add_argument("--folder", metavar="PATH", help="where the link's folder is here")
    parser.add_argument("--page", default=NO_PAGE, metavar="URL", help="a codex page for the link")
    parser.add_argument(
        "--with-credentials",
        action="store_true",
        help=f"put the AWS credentials into the link; with join, also {PASSWORD}",
    )
    parser.add_argument("--answer", choices=CHOICES, help="for a round that is waiting for one")
    parser.add_argument(
        "--yes", dest="answer", action="store_const", const="erase", help="--answer erase"
    )
    add_store_options(parser)


async def run(args: argparse.Namespace) -> int:
    wanted = ARGUMENTS.get(args.action)
    if wanted and not args.argument and args.action != "join":
        raise InvalidInput(f"Write: wamp-py sync {args.action} {wanted}")
    if args.argument and not wanted:
        raise InvalidInput(f"`sync {args.action}` takes no argument.")
    if args.folder and args.action != "join":
        raise InvalidInput(
            "--folder goes with a link. If the folder has moved, write: "
            "wamp-py sync join LINK --folder PATH. `wamp-py sync link` prints the link."
        )
    if is_url(args.db):
        raise InvalidInput(
            "A dynamodb:// store is shared already, by every device that opens it, so it needs "
            "no sync. Name a SQLite file with --db."
        )
    # Both are read before the store is opened, so that a mistake leaves no empty file behind.
    target = _target(args) if args.action == "start" else None
    link = _link(args) if args.action == "join" else None
    may_be_new = bool(target or link)  # then it is made for the model that was named, if one was
    opening = open_backend(args, create=may_be_new, needs_model=may_be_new and bool(args.model))
    async with await opening as backend:
        sync = backend.store.syncing.links
        if target:
            await sync.start(target)
        elif link:
            await _join(sync, link, args)
        elif args.action == "new-key":
            await _take_password(sync)
            await sync.new_key()
        elif args.action:
            await _manage(sync, args)
            return 0
        status = await _round(sync, args)
        if args.action == "new-key":
            remark(
                "The old link, and any recovery code that you saved, no longer work. On each other "
                "device, join with this one."
            )
        if args.action in ("start", "new-key"):
            await _print_link(sync, args)
        return await _watch(backend) if args.watch else status


async def _join(sync: "Sync", link: Link, args: argparse.Namespace) -> None:
    from wamp_py.sync.saved import OWN, Membership

    if (await Membership.load(sync.vault, OWN)).leaves and args.answer != "erase":
        raise Conflict(
            "Everything was erased on all devices here, and the others have yet to be told. "
            "Joining erases this link's memory on each of its devices. Add --yes for that, or run "
            "`wamp-py sync stop` first to keep it."
        )
    await sync.join(link)


async def _manage(sync: "Sync", args: argparse.Namespace) -> None:
    from wamp_py.sync.saved import LEFT_KEY
    from wamp_py.sync.status import status_of

    match args.action:
        case "status":
            if await sync.vault.get(LEFT_KEY):
                print(HAS_LEFT)
            print("\n".join(_described(await status_of(sync))))
        case "link":
            await _print_link(sync, args)
        case "name":
            await sync.rename_device(args.argument)
        case "remove":
            await sync.remove_device(_device_named(args.argument, await status_of(sync)))
        case "pause" | "resume":
            await sync.pause(args.action == "pause")
        case "password":
            if not await _take_password(sync):
                raise InvalidInput(f"Set {PASSWORD} to the target's new password.")
        case "stop":
            await sync.leave()
            print("This memory is no longer linked. Its entries stay, here and at the target.")


async def _round(sync: "Sync", args: argparse.Namespace) -> int:
    await wait_for_imports(sync.memory)
    is_erasing = (await sync.membership()).leaves
    answer = Answer(args.answer) if args.answer else None
    outcome = await sync.round(answer=answer, waits_for_undo=args.watch)
    for line in outcome.skipped:
        remark(line)
    if is_erasing and not outcome.error:
        print(HAS_LEFT)
    elif not outcome.error or outcome.sent or outcome.received:
        print(f"Sent {outcome.sent:,}, received {outcome.received:,}.", flush=True)
    if outcome.error:
        remark(f"wamp-py sync: {_problem(outcome.error, outcome.question)}")
    return int(bool(outcome.error))


async def _watch(backend: "Backend") -> int:
    """Until it is stopped, which is safe at any step, or until the link or the store is gone."""
    from wamp_py.app.open_store import if_possible
    from wamp_py.native.sqlite import FileGone
    from wamp_py.native.sync.pairings import check_pairings
    from wamp_py.sync.saved import OWN, Outcome

    store, changed = backend.store, asyncio.Event()
    store.on_sync.append(changed.set)
    last, was_paused = await Outcome.load(store.vault, OWN), False
    await check_pairings(store)
    store.start_sync()
    while True:
        with suppress(TimeoutError):  # no event tells of what another process does
            await asyncio.wait_for(changed.wait(), WATCH_SECONDS)
        changed.clear()
        try:
            await if_possible(store.memory.imports.recover())  # or a dead one stops all rounds
            is_paused = (await store.syncing.links.membership()).is_paused
            outcome = await Outcome.load(store.vault, OWN)
        except FileGone:
            raise
        except NotAvailable:  # another process may be holding the file for long
            continue
        if is_paused and not was_paused:
            remark("Sync is paused, until you run `wamp-py sync resume`.")
        if outcome.at != last.at and (outcome.sent or outcome.received):
            print(f"Sent {outcome.sent:,}, received {outcome.received:,}.", flush=True)
        if outcome.error and outcome.error != last.error:
            remark(f"wamp-py sync: {_problem(outcome.error, outcome.question)}")
        last, was_paused = outcome, is_paused


async def _take_password(sync: "Sync") -> bool:
    link = await sync.link()
    if target := _with_new_password(link.target):
        await sync.join(replace(link, target=target))
    return bool(target)


def _with_new_password(target: Target) -> Target | None:
    """The one in the environment, if there is one. On S3, a new secret has a new id."""
    password, key_id = os.environ.get(PASSWORD), os.environ.get("AWS_ACCESS_KEY_ID", "")
    if not password or not is_url(target.address):
        return None
    is_one_key = (os.environ.get("AWS_SECRET_ACCESS_KEY") or password) == password
    has_new_id = target.address.startswith("s3://") and is_one_key
    return target.with_password(password, key_id if has_new_id else "")


async def _print_link(sync: "Sync", args: argparse.Namespace) -> None:
    link = await sync.link()
    if args.with_credentials:
        link = replace(link, target=_with_credentials(link.target))
    remark(
        "Keep this link secret, and keep a copy. Whoever has it can read, change and erase this "
        "memory, and nothing at the target can be read without it."
    )
    print(link.text(args.page), flush=True)


def _target(args: argparse.Namespace) -> Target:
    address, password = args.argument, os.environ.get(PASSWORD, "")
    if not is_url(address):
        schemes = "|".join(name for name, kind in KINDS.items() if kind.driver)
        if re.match(rf"({schemes}|https?)(\+\w+)?:", address):  # it would become a local folder
            raise InvalidInput(f'Write "://" after "{address.partition(":")[0]}".')
        return _folder(address)
    with suppress(ValueError):  # the driver explains a malformed URL
        if urlsplit(address).password is not None:
            raise InvalidInput(f"Leave the password out of the URL, and set {PASSWORD} to it.")
    target = Target(address, password)
    if not address.startswith("s3://") or (password and "@" in address.partition("?")[0]):
        return target
    if password and not os.environ.get("AWS_SECRET_ACCESS_KEY"):
        return target.with_user(os.environ.get("AWS_ACCESS_KEY_ID", ""))
    return _with_credentials(Target(address)) if args.with_credentials else Target(address)


def _with_credentials(target: Target) -> Target:
    from wamp_py.native.sync.platform import with_aws_credentials

    if target.password or not target.address.startswith("s3://"):
        return target
    if os.environ.get("AWS_SESSION_TOKEN"):
        raise NotAvailable("These AWS credentials are temporary, so they cannot go into a link.")
    if not (found := with_aws_credentials(target)).password:
        raise InvalidInput("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY first.")
    return found


def _link(args: argparse.Namespace) -> Link:
    link = Link.parse(_asked_link() if args.argument in (None, "-") else args.argument)
    target = _folder(args.folder) if args.folder else link.target
    if args.with_credentials:  # only when asked, since the link's host may be anyone's
        target = _with_new_password(target) or _with_credentials(target)
    return replace(link, target=target)


def _asked_link() -> str:
    """An argument would stay in the shell's history, and show in the list of processes."""
    if not sys.stdin.isatty():
        return sys.stdin.read()
    try:
        return getpass("Paste the link (it is not shown): ")
    except EOFError:
        return ""


def _device_named(given: str, status: dict[str, Any]) -> str:
    others = [each for each in status.get("devices", ()) if not each["here"]]
    ids = [each["id"] for each in others if given in (each["name"], each["id"], each["id"][:6])]
    if len(ids) != 1:
        raise InvalidInput("Name one other device, by the id that `wamp-py sync status` shows.")
    return str(ids[0])


def _folder(path: str) -> Target:
    return Target(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100  # links stay links


def _problem(error: dict[str, str], question: dict[str, Any] | None) -> str:
    if not question:
        return error["message"]
    is_mixed = 0 < question["unsent"] < question["entries"]
    return f"{error['message']} {HOW_TO_ANSWER}{HOW_TO_KEEP_SOME * is_mixed}"


def _described(status: dict[str, Any]) -> list[str]:
    if not status["linked"]:
        return ["This memory is not linked. Run `wamp-py sync start TARGET`, or `sync join`."]
    lines = [f"Target: {status['target']}" + (" (paused)" if status["paused"] else "")]
    if status["erasing"]:
        lines.append("This device is erased, and has yet to erase the other devices.")
    if last := status["last"]:
        counts = f"sent {last['sent']:,}, received {last['received']:,}"
        lines += [f"Last round: {_time(last['at'])}, {counts}", *last["skipped"]]
        lines += [_problem(last["error"], last["question"])] if last["error"] else []
    lines += [f"Waiting to be sent: {status['waiting']:,}", f"Devices: {len(status['devices'])}"]
    for device in status["devices"]:
        about = "this device" if device["here"] else f"last wrote {_time(device['at'])}"
        lines.append(f"  {printable(device['name'])} [{device['id'][:6]}], {about}")
    return lines


def _time(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M}"
