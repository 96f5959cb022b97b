"""One review for the files that came together: what needs a person first, then the rest in one act."""
