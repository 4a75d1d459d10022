"""The rows of a table of numbers, grouped by Euclidean distance."""
