"""Maintenance itself: the five tools, reading a question, the playbook and the prompt."""
