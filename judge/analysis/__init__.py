"""Why a solution fails, and what the tests miss: stress, audit and mutation."""
