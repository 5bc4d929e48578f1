"""Results as people read them: at the terminal, in messages and on pages."""
