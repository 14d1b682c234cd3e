"""Times the deployment script's detector: `time_deployed.py CHECKOUT MODEL IMAGE`."""

import statistics
import sys
import timeit

import paddle

checkout, model, image = sys.argv[1:]
sys.path.insert(0, f"{checkout}/deploy/python")
from infer import Detector  # noqa: E402

paddle.enable_static()
detector = Detector(model, cpu_threads=2)
detector.preprocess([image])
times = timeit.repeat(detector.predict, number=1, repeat=8)
print("Median seconds:", statistics.median(times[3:]))
