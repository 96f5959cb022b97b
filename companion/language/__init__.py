"""Reading people's own words, and screening the model's. Pure: no database and no model."""
