"""A PDF holds placed characters only. These modules rebuild its lines, paragraphs, lists and tables."""
