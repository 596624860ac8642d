"""All that the client touches of the page. Values cross as JSON, so that None is null."""

import json
from typing import Any


def window() -> Any:
    """None where there is no page, as on CPython, so that mock mode works in a user's own tests."""
    try:
        import js
    except ImportError:
        return None
    return getattr(js, "window", None)


def registry() -> Any:
    found = getattr(window(), "agentMemory", None)
    return found if hasattr(found, "getProviders") else None


def to_page(value: object) -> Any:
    return window().JSON.parse(json.dumps(value, allow_nan=False))


def from_page(value: Any) -> Any:
    return json.loads(window().JSON.stringify(value))


def show_install_prompt(theme: str) -> None:
    """The registry's own dialog where there is one, and a plain one otherwise."""
    if hasattr(registry(), "showInstallDialog"):
        registry().showInstallDialog(to_page({"theme": theme}))
        return
    if window() is None:
        return
    document = window().document
    dialog, text, form, button = map(document.createElement, ("dialog", "p", "form", "button"))
    text.textContent = "Install a browser extension that provides agent memory (WAMP)."
    button.textContent = "Not now"
    form.method = "dialog"
    form.append(button)
    dialog.append(text, form)
    dialog.ariaLabel = "Let this site remember you"
    scheme = "light dark" if theme == "auto" else theme
    dialog.style.cssText = f"position: fixed; inset: auto 0 16px; color-scheme: {scheme}"
    dialog.open = True
    document.documentElement.append(dialog)
