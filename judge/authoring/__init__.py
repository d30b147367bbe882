"""Makes and checks tests: generators, validators and the reference's answers."""
