"""Arrays in, arrays out: nothing here knows of articles or SQL."""
