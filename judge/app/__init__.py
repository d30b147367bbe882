"""The session, and one function for each use case. Nothing here prints."""
