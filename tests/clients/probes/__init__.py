"""Programs that record what a client gave them. Plugins bundle all but `remote.py`."""
