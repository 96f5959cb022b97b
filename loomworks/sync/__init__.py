"""`loomworks sync`, which runs on a person's own machine. It imports no Django, and keeps no state there."""
