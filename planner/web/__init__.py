"""The live page: a read-only server on this machine's loopback address."""
