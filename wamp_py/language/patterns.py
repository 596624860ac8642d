"""Regular expressions for English phrases."""

import re


def phrases(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Ignores case. The pattern may run over indented lines; its other spaces count."""
    return re.compile(re.sub(r"\n *", "", pattern), re.IGNORECASE | flags)
