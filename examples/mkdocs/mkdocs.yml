site_name: Bread Handbook
# `mkdocs serve` uses this path too.
site_url: https://example.org/handbook/

nav:
  - index.md
  - guide/starter.md
  - guide/baking.md

# MkDocs makes the path relative to each page.
extra_javascript:
  - agent-memory/agent-memory.js
