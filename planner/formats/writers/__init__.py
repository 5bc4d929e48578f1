"""The current schedule in other tools' formats."""
