"""Stands in for imgaug, which fails to import on NumPy 2. Only lane detection calls it."""

import sys

LineString = LineStringsOnImage = SegmentationMapsOnImage = None
__path__ = []
augmenters = sys.modules[__name__]
for _name in "augmenters", "augmentables", "augmentables.lines", "augmentables.segmaps":
    sys.modules[f"{__name__}.{_name}"] = sys.modules[__name__]
