"""Cuts a large file into packed parts, which web/shim/worker/files.js puts together again.

Hosts do not compress binary files, and some would inflate one that is named `.gz`. So the parts
are packed here, and named `.bin`.
"""

import base64
import hashlib
import zlib
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Literal, TypedDict

from wamp_py.builder.archives import Files
from wamp_py.builder.cache import cached, digest

# A part that has arrived is kept, so this is the most that a broken connection costs.
PART_BYTES = 4 << 20
CODE_PART_BYTES = 16 << 20  # xz leaves under a quarter, and less the more it sees at once
GZIP_WINDOW = 16 + zlib.MAX_WBITS

Packing = Literal["xz", "gzip", "weights"]


class Part(TypedDict):
    path: str
    packing: str
    size: int
    integrity: str


def add_parts(files: Files, name: str, content: bytes, packing: Packing) -> list[Part]:
    """Adds the parts to `files`, and describes them in order."""
    if packing == "xz" and not find_spec("_lzma"):  # Python can be compiled without it.
        packing = "gzip"
    size = CODE_PART_BYTES if packing == "xz" else PART_BYTES
    pieces = [content[start : start + size] for start in range(0, len(content), size)]
    with ThreadPoolExecutor() as threads:
        return list(threads.map(lambda piece: _add(files, name, piece, packing), pieces))


def _add(files: Files, name: str, content: bytes, packing: Packing) -> Part:
    key = f"{packing}/{name}-{digest(content)}"
    packed = cached(key, lambda path: path.write_bytes(_pack(content, packing))).read_bytes()
    checksum = hashlib.sha256(packed).digest()
    path = f"{name}-{checksum.hex()[:16]}.bin"
    files[f"assets/{path}"] = packed
    return {
        "path": path,
        "packing": "xz" if packing == "xz" else "gzip",
        "size": len(packed),
        "integrity": f"sha256-{base64.b64encode(checksum).decode()}",
    }


def _pack(content: bytes, packing: Packing) -> bytes:
    if packing == "xz":
        import lzma

        # Neither bytecode nor WebAssembly is aligned, which is what `pb` would look for.
        lzma2 = {"id": lzma.FILTER_LZMA2, "dict_size": CODE_PART_BYTES, "pb": 0, "lc": 4}
        return lzma.compress(content, check=lzma.CHECK_CRC32, filters=[lzma2])
    # Repeats among weights are chance, and cost more to point at than to spell out.
    strategy = zlib.Z_HUFFMAN_ONLY if packing == "weights" else zlib.Z_DEFAULT_STRATEGY
    packer = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=GZIP_WINDOW, strategy=strategy)
    return packer.compress(content) + packer.flush()
