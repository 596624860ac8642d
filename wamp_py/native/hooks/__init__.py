"""The hooks of coding agents: `context` and `observe`, called at each step of a session.

A hook runs before every prompt. So only `answering` loads the engine, and is imported on need.
"""
