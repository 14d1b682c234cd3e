"""Converting Python's control flow, so that a trace can record it as branches and loops.

`rewrite` turns a function's statements into calls of `operators`. Those behave as plain Python
for Python values, and stage a region when a condition or a length is known only to the program.
"""
