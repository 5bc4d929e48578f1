"""Speed and quality against other schedulers. Run `python -m benchmarks --help`."""
