"""`wamp-py serve [DIR] --port N`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from wamp_py.builder.site import build_site
from wamp_py.native.static_server import static_server


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", help="the folder (default: build one)"
    )
    parser.add_argument("--port", type=int, default=4173, help="default: %(default)s")


def run(args: Namespace) -> None:
    if args.folder:
        _serve(args.folder, args.port)
        return
    with TemporaryDirectory(prefix="wamp-py-") as folder:
        build_site(Path(folder))
        _serve(Path(folder), args.port)


def _serve(folder: Path, port: int) -> None:
    with static_server(folder, port) as server:
        print(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()
