"""Capturing a Python function as a program, and checking that the program still stands for it."""
