"""From an article to the words that describe it."""
