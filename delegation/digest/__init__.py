"""What reaches a person who is not here: the digest by email, and the calendar feed."""
