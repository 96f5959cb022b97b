"""The pages and files of the registers, and of a subject’s timeline."""
