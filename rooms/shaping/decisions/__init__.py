"""What only a person may do. Confirmation has a module of its own, so that nothing else leads to it."""
