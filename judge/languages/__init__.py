"""Languages as data: their entries, toolchains, builds and the cache of builds."""
