"""One materializer per format. Each turns a `Document` into a file, and knows nothing of the database."""
