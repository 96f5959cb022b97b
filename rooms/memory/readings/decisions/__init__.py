"""People's corrections to readings. Each is an event, shows at once, and outlasts every later reading."""
