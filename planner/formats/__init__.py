"""Files in and out: our own YAML, and the schedules and calendars that other tools keep."""
