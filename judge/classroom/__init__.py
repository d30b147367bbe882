"""Works out who in a class handed in what, and turns their results into marks."""
