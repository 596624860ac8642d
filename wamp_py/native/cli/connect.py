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
from wamp_py.native.cli import main
from wamp_py.native.cli.store_options import add_store_options
from wamp_py.native.cli.tool_options import add_tool_options, chosen_tools
from wamp_py.native.connect import config_file
from wamp_py.native.connect.clients import CLIENTS, Client
from wamp_py.native.connect.settings import Command, Setting
from wamp_py.native.extras import check_onnxruntime, needs_extra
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
    remark = asyncio.run(_try_store(args))
    wanted = _wanted(client, args)
    changes = config_file.connect(wanted)
    for file, backup in changes:
        print(
            f"Added wamp-py to {file}."
            + (f" As it was, it is now {backup.name}." if backup else "")
        )
    if not changes:
        print(f"{client.title} is connected already, in {client.server.file()}.")
    has_hooks = bool(client.hooks and not args.no_hooks)
    by_project = bool(client.project and not _fixed_space(args))
    kept = KEPT_BY_HOOKS if has_hooks else KEPT_BY_TOOLS
    print(f"It uses the memory in {_db(args)}.{remark}")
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
    program, store = _program(), _store_options(args)
    space = ["--space", fixed] if (fixed := _fixed_space(args)) else []
    server = [*program, "mcp", "--tools", args.tools, *store, *(space or client.project)]
    hook = None if args.no_hooks else [*program, "hook", *store, *space]
    return list(zip(client.settings, (server, hook), strict=False))


def _fixed_space(args: argparse.Namespace) -> str | None:
    return str(args.space) if args.no_project or args.space != DEFAULT_SPACE else None


def _print(wanted: list[tuple[Setting, Command | None]]) -> None:
    """The server is the output, to be piped or pasted. The hooks go in a file of their own."""
    (server, command), *others = wanted
    print(server.added("", command or []), end="")
    for hooks, hook in others:
        if hook:
            print(f"And in {hooks.file()}:\n{hooks.added('', hook)}", end="", file=sys.stderr)


async def _try_store(args: argparse.Namespace) -> str:
    """Open it as the server will. Outside services are left out: their keys may be elsewhere."""
    from wamp_py.native.backend.backend import Backend  # --help need not wait for numpy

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
    from wamp_py.native.model_files import download, missing_models

    try:
        if not is_url(args.model):
            check_onnxruntime()
    except NotAvailable as error:
        print(error, file=sys.stderr)
        return
    for model in missing_models(args.model, reranker=args.reranker):
        print(f"Downloading the model {model.repository}.", flush=True)
        try:
            download(model)
        except NotAvailable as error:
            print(f"{error} The server will try again by itself.", file=sys.stderr)
            return


def _offer_import(client: Client, args: argparse.Namespace) -> None:
    from wamp_py.native.connect.past import PASTS

    if not (count := len(PASTS[args.client].sessions())):
        return
    space = ["--space", fixed] if (fixed := _fixed_space(args)) else []
    words = ["import", "--from", args.client, *_store_options(args), *space]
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
        "--db": _db(args),
        "--model": _absolute(args.model) if is_folder else args.model,
        "--vectors": args.vectors,
        "--graph": args.graph,
    }
    words = [word for name, value in options.items() if value for word in (name, value)]
    return words if args.reranker else [*words, "--no-reranker"]


def _db(args: argparse.Namespace) -> str:
    return str(args.db) if is_url(args.db) or args.db == ":memory:" else _absolute(args.db)


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())
