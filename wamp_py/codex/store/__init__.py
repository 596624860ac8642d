"""Where the engine's rows live: in memory, and durably behind the storage port."""
