"""Reads pages with the class `PaddleOCR`. Takes its options as JSON, an output file and the pages."""

import json
import sys
import time
from pathlib import Path

from paddleocr import PaddleOCR

options, output, *pages = sys.argv[1:]
ocr = PaddleOCR(**json.loads(options))
results = []
for page in pages:
    start = time.perf_counter()
    (result,) = ocr.predict(page)
    results.append({"seconds": time.perf_counter() - start, **result.json["res"]})
Path(output).write_text(json.dumps(results))
