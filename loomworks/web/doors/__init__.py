"""The pages and API routes of the floors below, which know nothing of the web."""
