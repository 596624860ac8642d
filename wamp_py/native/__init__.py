"""CPython only: the command line, the site builder, SQLite, servers and outside stores."""
