from rooms.memory.decisions.marking import keep_note, mark_note, mark_source, set_review_date

__all__ = ["keep_note", "mark_note", "mark_source", "set_review_date"]
