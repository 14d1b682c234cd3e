"""The op table: every row is checked by `tests/ops/test_table.py`, and against Paddle."""

from tests.ops.table import elementwise, images, search, shapes

ROWS = [*elementwise.ROWS, *shapes.ROWS, *images.ROWS, *search.ROWS]
