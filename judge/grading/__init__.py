"""Marks a class: who handed in what, results that survive a crash, and many machines."""
