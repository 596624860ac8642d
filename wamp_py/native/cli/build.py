"""`wamp-py build OUT`"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from wamp_py.builder.extension import build_extension
from wamp_py.builder.site import build_site
from wamp_py.native.model_files import DEFAULT_MODEL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path, help="the folder to write")
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        help="`multilingual`, or an ONNX sentence model's Hugging Face name or folder "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--extension", action="store_true", help="write the unpacked browser extension instead"
    )
    parser.add_argument(
        "--reranker",
        action=BooleanOptionalAction,
        help="add a second model, which orders the best matches (default: only to the extension)",
    )


def run(args: Namespace) -> None:
    if args.extension:
        build_extension(args.out, args.model, reranker=args.reranker is not False)
        print(f"Wrote the extension to {args.out}.")
        print('At chrome://extensions, switch on "Developer mode" and choose "Load unpacked".')
        return
    files = build_site(args.out, args.model, reranker=bool(args.reranker))
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote {len(files)} files ({megabytes:.1f} MB) to {args.out}. Add this to your pages:")
    print(f'  <script src="/{args.out.resolve().name}/agent-memory.js"></script>')
