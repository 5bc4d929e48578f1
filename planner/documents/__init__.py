"""Whole documents: the commitments file, the scenario, the hashed plan, and how they resolve."""
