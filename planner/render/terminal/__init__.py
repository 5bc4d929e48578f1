"""Plans, impact and inputs at the terminal, laid out for 80 columns."""
