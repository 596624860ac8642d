"""The two verbs of every chat: `observe` keeps what was said, `context` brings back what matters.

`app.loop` binds them to an open store.
"""
