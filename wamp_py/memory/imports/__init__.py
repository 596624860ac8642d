"""The store's side of an import: merging in small commits, and taking them back."""
