"""Results as HTML: a whole page, and fragments of it for notebooks."""
