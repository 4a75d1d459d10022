"""The figures behind the pictures that tune K-means, DBSCAN and the tree."""
