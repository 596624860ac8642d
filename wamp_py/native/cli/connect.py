"""`wamp-py connect CLIENT`: gives that client the MCP server, and a coding agent the hooks too."""

import argparse
import asyncio
import shlex
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from wamp_py.errors import NotAvailable, NotFound
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.cli.terminal import remark
from wamp_py.native.cli.tool_options import add_tool_options, chosen_tools
from wamp_py.native.connect import config_file
from wamp_py.native.connect.clients import CLIENTS, Client
from wamp_py.native.connect.past import PASTS
from wamp_py.native.connect.settings import Command, Setting
from wamp_py.native.extras import check_onnxruntime, needs_extra
from wamp_py.native.model_files import download, missing_models
from wamp_py.native.paths import in_full
from wamp_py.urls import is_url

KEPT_BY_TOOLS = "What is kept: the notes that {0} chooses to record{1}."
KEPT_BY_HOOKS = (
    "What is kept: your prompts and {0}'s final replies, with keys and passwords masked, and the "
    "notes that it records{1}. Tool output, commands and files are not kept."
)
BY_PROJECT = "\nA file named .wamp-py-ignore at a repository's root keeps that one out of memory."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", metavar="CLIENT", choices=CLIENTS, help=", ".join(CLIENTS))
    parser.add_argument("--print", action="store_true", help="only print the settings")
    parser.add_argument(
        "--no-hooks", action="store_true", help="keep only what the agent records with its tools"
    )
    parser.add_argument(
        "--no-project", action="store_true", help="use the default space in every folder"
    )
    add_tool_options(parser, default="lore")
    add_store_options(parser)


def run(args: argparse.Namespace) -> None:
    # A client would report these as no more than "server disconnected".
    chosen_tools(args.tools)
    with needs_extra("mcp", "Serving MCP"):
        import mcp  # noqa: F401

    client = CLIENTS[args.client]
    if args.print:
        _print(_wanted(client, args))
        return
    refuse_while_running(client)
    about_space = asyncio.run(_try_store(args))
    wanted = _wanted(client, args)
    changes = config_file.connect(wanted)
    for file, backup in changes.items():
        earlier = f" As it was, it is now {backup.name}." if backup else ""
        print(f"Added wamp-py to {file}.{earlier}")
    if not changes:
        print(f"{client.title} is connected already, in {client.server.file()}.")
    has_hooks = bool(client.hooks and not args.no_hooks)
    by_project = bool(client.project and not _fixed_space(args))
    kept = KEPT_BY_HOOKS if has_hooks else KEPT_BY_TOOLS
    print(f"It uses the memory in {in_full(args.db)}.{about_space}")
    print(kept.format(client.title, ", each in its project" * by_project) + BY_PROJECT * by_project)
    _fetch_models(args)
    if has_hooks:
        _offer_import(client, args)
    if client.advice and (has_hooks or not client.hooks):
        print(client.advice)
    print(f"Restart {client.title} to use it. `wamp-py hub` shows what it remembers.")


def refuse_while_running(client: Client) -> None:
    if client.is_running():
        raise NotAvailable(
            f"{client.title} is running, and would overwrite the change. Quit it from its menu or "
            "its tray icon, since closing its window is not enough, and run this again."
        )


def _wanted(client: Client, args: argparse.Namespace) -> list[tuple[Setting, Command | None]]:
    program, store, space = _program(), _store_options(args), _fixed_space(args)
    server = [*program, "mcp", "--tools", args.tools, *store, *(space or client.project)]
    hook = None if args.no_hooks else [*program, "hook", *store, *space]
    return list(zip(client.settings, (server, hook), strict=False))


def _fixed_space(args: argparse.Namespace) -> list[str]:
    return ["--space", args.space] if args.no_project or args.space != DEFAULT_SPACE else []


def _print(wanted: list[tuple[Setting, Command | None]]) -> None:
    """The server is the output, to be piped or pasted. The hooks go in a file of their own."""
    (server, command), *others = wanted
    print(server.added("", command or []), end="")
    for hooks, hook in others:
        if hook:
            print(f"And in {hooks.file()}:\n{hooks.added('', hook)}", end="", file=sys.stderr)


async def _try_store(args: argparse.Namespace) -> str:
    """Open it as the server will. Outside services are left out: their keys may be elsewhere."""
    if not Path(args.db).expanduser().exists() or is_url(args.model or ""):
        return ""
    async with await Backend.open(args.db, model=args.model, reembed=args.reembed) as backend:
        try:
            args.space = await backend.memory.spaces.find(args.space)
        except NotFound as unknown:
            return f" {unknown} The first entry will make it."
    return ""


def _fetch_models(args: argparse.Namespace) -> None:
    """Hugging Face's library shows the progress. Without them memory works, by keywords."""
    try:
        if not is_url(args.model):
            check_onnxruntime()
    except NotAvailable as error:
        remark(error)
        return
    for model in missing_models(args.model, reranker=args.reranker):
        print(f"Downloading the model {model.repository}.", flush=True)
        try:
            download(model)
        except NotAvailable as error:
            remark(f"{error} The server will try again by itself.")
            return


def _offer_import(client: Client, args: argparse.Namespace) -> None:
    if not (count := len(PASTS[args.client].sessions())):
        return
    words = ["import", "--from", args.client, *_store_options(args), *_fixed_space(args)]
    print(f"Past sessions of {client.title}: {count:,}.")
    with suppress(EOFError):
        asks = sys.stdin.isatty() and sys.stdout.isatty()
        if asks and input("Import them now? [y/N] ").strip().lower() in ("y", "yes"):
            main(words)
            return
    print(f"To import them, run wamp-py {shlex.join(words)}")


def _program() -> list[str]:
    """By its absolute path, since desktop clients lack the shell's PATH."""
    script = shutil.which("wamp-py", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-m", "wamp_py"]


def _store_options(args: argparse.Namespace) -> list[str]:
    """Spelt out, since the client has neither this shell's variables nor its working folder."""
    is_folder = args.model and not is_url(args.model) and Path(args.model).expanduser().is_dir()
    options = {
        "--db": in_full(args.db),
        "--model": in_full(args.model) if is_folder else args.model,
        "--vectors": args.vectors,
        "--graph": args.graph,
    }
    words = [word for name, value in options.items() if value for word in (name, value)]
    return words if args.reranker else [*words, "--no-reranker"]
