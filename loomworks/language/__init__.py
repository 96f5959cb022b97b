"""What text says, by rule: no Django and no models. Each question has one answer, here."""
