"""Archives and folders as dictionaries from path to content."""

import io
import re
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile, ZipInfo

Files = dict[str, bytes]


def read_zip(source: Path | bytes, matching: str = "") -> Files:
    with ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        return {name: archive.read(name) for name in names if re.search(matching, name)}


def write_zip(files: Files, compression: int = ZIP_STORED) -> bytes:
    """The same files always give the same bytes, so that an unchanged archive keeps its name."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, files[name], compression)
    return buffer.getvalue()


def read_folder(folder: Path, pattern: str = "*") -> Files:
    paths = sorted(path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def without(files: Files, matching: str) -> Files:
    return {name: content for name, content in files.items() if not re.search(matching, name)}
