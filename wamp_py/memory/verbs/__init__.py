"""What can be done with memory, one subject to a module. `core.MemoryCore` gathers them."""
