"""One function for each use case. `import planner` offers them all."""
