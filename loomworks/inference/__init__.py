"""Every model: the local ones, and the gateway to Claude."""
