"""The profile: the current entries that are tagged as facts about the person."""

from collections.abc import Iterable

TAG = "about-me"
TOPICS = ("basics", "home", "family", "work", "health", "food", "interests", "plans", "preferences")
"""A fact's second tag, in the order in which the profile shows them."""
OTHER = "other"


def tags_for(topic: str | None) -> list[str]:
    return [TAG, topic] if topic in TOPICS else [TAG]


def topic_of(tags: Iterable[str]) -> str:
    return next((tag.casefold() for tag in tags if tag.casefold() in TOPICS), OTHER)
