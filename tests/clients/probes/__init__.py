"""Programs that record what a client gave them. Plugins bundle `server.py` and `hook.py` alone."""
