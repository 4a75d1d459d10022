"""Newstree: a day of news as a tree of topics."""
