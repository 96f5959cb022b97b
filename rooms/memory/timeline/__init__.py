"""Everything that the saved notes say about one subject, in order."""
