"""Results in a notebook: as HTML, as a few plain lines, and as DataFrames."""
