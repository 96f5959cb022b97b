"""Outgoing mail. A letter is a job that belongs to no project: its row is the truth, and Celery carries its id."""
