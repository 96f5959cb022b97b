"""Authority: what the Companion and outside agents may do, and the person who answers for it."""
