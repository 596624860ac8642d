"""What a page may ask of the worker: one module per group of methods."""
