"""Receives problems from the Competitive Companion browser extension.

`listener.py` is the HTTP server that the extension posts to. `reader.py` parses each post and saves
it as a problem, under an id from `short_ids.py`.
"""
