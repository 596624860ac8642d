"""provideContext, first half: an app's context, checked and turned into drafts."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.language.secrets import mask_json
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.protocol.types import (
    ContextProvisionResult,
    NewMemory,
    WebAgentContext,
    WebAgentContextOptions,
)
from wamp_py.provider.context import GIVEN_RELEVANCE

# Nothing tells the engine that a tab has closed, and what only it could see must not stay on disk.
TAB_LIFE_MS = 7 * 24 * 3600 * 1000


@dataclass(frozen=True)
class Provision:
    context: WebAgentContext
    options: WebAgentContextOptions
    now: int
    id: str = field(default_factory=lambda: f"context-{os.urandom(8).hex()}")

    @property
    def is_conversation(self) -> bool:
        return self.context["contextType"] == "conversation"

    @property
    def ends_with_tab(self) -> bool:
        """Where the context and the options disagree, the shorter life wins."""
        storage = self.options.get("storageType", "persistent")
        return storage != "persistent" or not self.context.get("persistent", True)

    @cached_property
    def expires(self) -> int | None:
        given = [math.ceil(self.context["expiresAt"])] if "expiresAt" in self.context else []
        return min(given + ([self.now + TAB_LIFE_MS] if self.ends_with_tab else []), default=None)

    def drafts(self, call: Call) -> dict[int, NewEntry]:
        """Of the memories that pass the relevance threshold, by their place in the list."""
        if self.expires is not None and self.expires <= self.now:
            raise InvalidInput("context.expiresAt has passed. Give a future time, in milliseconds.")
        if self.ends_with_tab and not call.tab:
            raise NotAvailable("A memory that is not persistent needs a tab to belong to.")
        threshold = self.options.get("relevanceThreshold", 0)
        return {
            place: self._draft(call, memory)
            for place, memory in enumerate(self.context["memories"])
            if self._relevance(memory) >= threshold
        }

    def result(self, accepted: list[int], warnings: list[str]) -> ContextProvisionResult:
        memories = self.context["memories"]
        rejected = sorted(set(range(len(memories))) - set(accepted))
        result: ContextProvisionResult = {
            "success": True,
            "processed": True,
            "acknowledged": True,
            "memoriesAccepted": len(accepted),
            "memoriesRejected": len(rejected),
            "contextId": self.id,
            "storageLocation": "cache" if self.ends_with_tab else "disk",
            "sizeBytes": len(json.dumps([memories[place] for place in accepted])),
        }
        if rejected:
            reason = "memories[{}] is below the relevanceThreshold."
            result["rejectionReasons"] = [reason.format(place) for place in rejected]
        if self.expires:
            result["storedUntil"] = self.expires
        if warnings:
            result["warnings"] = warnings
        return result

    def _relevance(self, memory: NewMemory) -> float:
        return memory.get("relevance", self.context.get("relevanceScore", 1))

    def _draft(self, call: Call, memory: NewMemory) -> NewEntry:
        context, options = self.context, self.options
        tags = [
            *memory.get("tags", []),
            *context.get("tags", []),
            *context.get("categories", []),
            *options.get("categories", []),
        ]
        clean: Callable[[Any], Any] = mask_json if options.get("sanitize") else lambda value: value
        created = memory.get("timestamp", context.get("timestamp"))
        return NewEntry(
            clean(memory["text"]),
            clean(tags),
            created=None if created is None else int(created),
            pinned=options.get("priority") == "high",
            source=clean(memory.get("source", context["agentName"])),
            metadata=clean(memory.get("metadata")),
            session=context.get("sessionId", self.id) if self.is_conversation else None,
            expires=self.expires,
            tab=call.tab if self.ends_with_tab else None,
            agent=context["agentId"],
            extra={GIVEN_RELEVANCE: {"N": f"{self._relevance(memory):.6f}"}},
        )
