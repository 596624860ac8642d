"""The extension's rules: which sites the person has picked, and what is kept of a page."""
