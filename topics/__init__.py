"""The domain: text, vectors, clustering, stories, the store and the export."""
