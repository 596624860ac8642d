"""The kinds of target. The panel's form, the command's help and the drivers follow `KINDS`.

To add a kind, write its driver and add its row.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.sync.drivers import s3, webdav
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Driver, Transport
from wamp_py.urls import is_url


class Field(NamedTuple):
    name: str
    label: str
    example: str = ""
    required: str = ""  # what "Fill in ..." calls it, if it may not be empty


class Kind(NamedTuple):
    label: str
    hint: str
    usage: str  # how it is written on the command line
    fields: list[Field]
    from_form: Callable[..., Target]  # takes each field by its name
    origin: Callable[[str], str] = lambda address: ""  # where its requests go
    driver: Callable[[Target, str, Transport], Driver] | None = None  # unless the platform has it
    new_user: str = ""  # the label of `user`, if a new password comes with a new one


def _folder(path: str) -> Target:
    if not (whole := Path(path).expanduser()).is_absolute():
        raise InvalidInput("Give the folder's whole path, such as ~/Dropbox/memory.")
    return Target(str(whole))


# By the scheme of a target's URL, without its "+http" or "+https".
KINDS = {
    "folder": Kind(
        "A folder",
        "One that Dropbox, iCloud Drive or Syncthing carries to your other computers.",
        "a folder's path",
        [Field("path", "Folder", "~/Dropbox/memory", "the folder")],
        _folder,
    ),
    "webdav": Kind(
        "WebDAV",
        "Nextcloud, a NAS or any other WebDAV server. Use an app password.",
        webdav.EXAMPLE,
        [
            Field("url", "Address", webdav.WEB_EXAMPLE, "the address"),
            Field("user", "User name"),
            Field("password", "Password"),
        ],
        webdav.from_form,
        webdav.origin_of,
        webdav.WebDav,
    ),
    "s3": Kind(
        "S3",
        "Cloudflare R2, Amazon S3, MinIO and the like. Use a key for this bucket alone.",
        s3.EXAMPLE,
        [
            Field("endpoint", "Endpoint", "Leave empty for Amazon S3"),
            Field("bucket", "Bucket", "bucket/folder", "the bucket"),
            Field("region", "Region", "us-east-1"),
            Field("user", "Access key ID", required="the access key's id"),
            Field("password", "Secret access key", required="the secret access key"),
        ],
        s3.from_form,
        s3.origin_of,
        s3.S3,
        new_user="Access key ID",
    ),
}
USAGES = " or ".join(kind.usage for kind in KINDS.values())


def forms() -> list[dict[str, Any]]:
    """For the panel to draw."""
    return [
        {"id": id_, "label": kind.label, "hint": kind.hint, "fields": [f[:3] for f in kind.fields]}
        for id_, kind in KINDS.items()
    ]


def words() -> list[str]:
    """The texts of those forms, for a site to translate. An address is no text."""
    fields = [field for kind in KINDS.values() for field in kind.fields]
    titles = [text for kind in KINDS.values() for text in (kind.label, kind.hint)]
    return [*titles, *(f.label for f in fields), *(f.example for f in fields if " " in f.example)]


def target_from(form: Mapping[str, object]) -> Target:
    """`kind` says which of the form's fields count."""
    if not (kind := KINDS.get(str(form.get("kind")))):
        raise InvalidInput(f"The kind of target is one of {', '.join(KINDS)}.")
    given = {field.name: str(form.get(field.name) or "") for field in kind.fields}
    for field in kind.fields:
        if field.required and not given[field.name].strip():
            raise InvalidInput(f"Fill in {field.required}.")
    return kind.from_form(**{n: v if n == "password" else v.strip() for n, v in given.items()})


def kind_of(target: Target) -> Kind:
    if not is_url(target.address):
        return KINDS["folder"]
    kind = KINDS.get(target.address.partition("://")[0].partition("+")[0])
    if not (kind and kind.driver):
        raise InvalidInput(f"A sync target is {USAGES}.")
    return kind


def web_driver(target: Target, folder: str, transport: Transport) -> Driver:
    if not (driver := kind_of(target).driver):
        raise InvalidInput(
            "This link leads to a folder on a computer, which a browser cannot open. Sync "
            "through WebDAV or S3, or pair this browser with `wamp-py hub` on that computer."
        )
    return driver(target, folder, transport)


def origin_of(target: Target) -> str:
    """Where its requests go. A folder has none."""
    return kind_of(target).origin(target.address)


def is_pairing(target: Target) -> bool:
    """Whether it is a hub, as a browser that is paired with one reaches it."""
    return bool(re.match(r"webdav://browser@127\.0\.0\.1:\d+/sync/", target.address))


def host_of(target: Target) -> str:
    """For a folder, its path."""
    return origin_of(target).partition("://")[2] or target.address
