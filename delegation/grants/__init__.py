"""Grants, and the approval cards through which the Companion starts work."""
