"""What Loomworks makes of a note: its day, its subject, and its decisions, actions, risks and open questions."""
