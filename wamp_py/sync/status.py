"""What the person is shown of a link. It holds no key and no password, and makes no request."""

from dataclasses import asdict
from typing import Any

from wamp_py.sync.departure import unsent
from wamp_py.sync.link import Link
from wamp_py.sync.links import OWN, Sync
from wamp_py.sync.saved import Membership, Outcome, Progress
from wamp_py.sync.targets import host_of, is_pairing, kind_of
from wamp_py.sync.visit import counted

LONG_FAILURE_MS = 24 * 3600 * 1000


async def status_of(sync: Sync, name: str = OWN) -> dict[str, Any]:
    membership = await Membership.load(sync.vault, name)
    if not membership.link:
        return {"linked": False}
    outcome = await Outcome.load(sync.vault, name)
    target = Link.parse(membership.link).target
    return {
        "linked": True,
        "target": target.address,
        "host": host_of(target),
        "is_pairing": is_pairing(target),
        "has_password": bool(target.password),
        "new_user": kind_of(target).new_user,
        "joined_by": membership.joined_by,
        "paused": membership.is_paused,
        "erasing": membership.leaves,
        "running": sync.running == name,
        "waiting": counted(await unsent(sync, name)),
        "devices": await _devices(sync, await Progress.load(sync.vault, name)),
        "last": asdict(outcome) if outcome.at else None,
    }


async def summary_of(sync: Sync) -> dict[str, Any] | None:
    """Of the person's link, for Privacy and the notices."""
    membership, outcome = (
        await Membership.load(sync.vault, OWN),
        await Outcome.load(sync.vault, OWN),
    )
    if not membership.link:
        return None
    is_failing = outcome.error and outcome.at - outcome.succeeded_at > LONG_FAILURE_MS
    target = Link.parse(membership.link).target
    return {
        "host": host_of(target),
        "is_pairing": is_pairing(target),
        "joined_by": membership.joined_by,
        "needs_person": bool(
            outcome.question or outcome.is_retired or membership.leaves or is_failing
        ),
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
