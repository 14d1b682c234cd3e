"""`load_export.py PATH` prints what an exported network gives along the square's diagonal."""

import sys

import paddle

diagonal = paddle.linspace(0, 1, 7).unsqueeze(1)
print(paddle.jit.load(sys.argv[1])(diagonal, diagonal).flatten().tolist())
