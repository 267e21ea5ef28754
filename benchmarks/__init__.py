"""prpy beside its fastest peers. Run `python -m benchmarks [WORD ...]`."""
