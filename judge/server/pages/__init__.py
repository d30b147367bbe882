"""The pages of a contest. Each module lists its own in `PAGES`, with the role that each needs."""
