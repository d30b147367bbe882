"""Turns results into text for people and programs: terminal, JSON, JUnit, HTML and CSV."""
