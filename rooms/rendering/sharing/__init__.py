"""Links by which somebody with no account reads an artifact's reader's copy."""
