"""One function per intent. Each returns an outcome, and leaves the wording and the receipt to the server."""
