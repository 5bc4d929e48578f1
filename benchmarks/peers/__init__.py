"""The other schedulers. These modules run in their own environment and never import planner."""
