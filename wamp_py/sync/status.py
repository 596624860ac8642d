"""What the person is shown of a link. It holds no key and no password, and makes no request."""

from dataclasses import asdict
from typing import Any

from wamp_py.errors import PermissionDenied
from wamp_py.sync.departure import unsent
from wamp_py.sync.link import Link
from wamp_py.sync.links import Sync
from wamp_py.sync.saved import OWN, Membership, Outcome, Progress
from wamp_py.sync.targets import host_of, is_pairing, kind_of
from wamp_py.sync.visit import counted

LONG_FAILURE_MS = 24 * 3600 * 1000


async def status_of(sync: Sync, name: str = OWN) -> dict[str, Any]:
    if not (summary := await summary_of(sync, name)):
        return {"linked": False}
    membership, outcome = await sync.membership(name), await Outcome.load(sync.vault, name)
    target = Link.parse(membership.link).target
    return summary | {
        "linked": True,
        "target": target.address,
        "has_password": bool(target.password),
        "new_user": kind_of(target).new_user,
        "paused": membership.is_paused,
        "erasing": membership.leaves,
        "running": sync.running == name,
        "waiting": counted(await unsent(sync, name)),
        "devices": await _devices(sync, await Progress.load(sync.vault, name)),
        "last": asdict(outcome) if outcome.at else None,
    }


async def summary_of(sync: Sync, name: str = OWN) -> dict[str, Any] | None:
    """As much as Privacy and the notices need."""
    if not (membership := await Membership.load(sync.vault, name)).link:
        return None
    outcome, target = await Outcome.load(sync.vault, name), Link.parse(membership.link).target
    is_failing = outcome.error and outcome.at - outcome.succeeded_at > LONG_FAILURE_MS
    is_stuck = outcome.question or outcome.is_retired or membership.leaves or is_failing
    return {
        "host": host_of(target),
        "is_pairing": is_pairing(target),
        "is_refused": bool(outcome.error and outcome.error["code"] == PermissionDenied.code),
        "joined_by": membership.joined_by,
        "needs_person": bool(is_stuck),
    }


async def _devices(sync: Sync, progress: Progress) -> list[dict[str, Any]]:
    """This one first, then the one that wrote most recently."""
    own = await sync.device()
    cards = {card.device: card for card in progress.known_cards().values()}
    names = {card.device: card.name for card in cards.values() if not card.has_left}
    devices = [
        {"id": id_, "name": name, "here": id_ == own.id, "at": progress.last_wrote.get(id_, 0)}
        for id_, name in (names | {own.id: own.name}).items()
    ]
    return sorted(devices, key=lambda device: (device["here"], device["at"]), reverse=True)
