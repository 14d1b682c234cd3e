"""Turns an image into a model's input, by the steps in the model's `inference.yml` or the like.

`config` finds and reads the file. `steps` has a function for each step that it may name, which
takes the `arguments` that the file gives, and makes one `Sample` from another.
"""
