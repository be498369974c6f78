"""Scenes modelled by script, for the demo, the tests and the benchmarks."""
