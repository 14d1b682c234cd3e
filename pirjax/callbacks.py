"""What `Model.fit`, `evaluate` and `predict` call along the way."""

import pirjax.hapi  # noqa: F401  # The package comes before its modules.
from pirjax.hapi.callbacks import Callback as Callback
from pirjax.hapi.callbacks import EarlyStopping as EarlyStopping
from pirjax.hapi.callbacks import LRScheduler as LRScheduler
from pirjax.hapi.callbacks import ModelCheckpoint as ModelCheckpoint
from pirjax.hapi.callbacks import ProgBarLogger as ProgBarLogger
from pirjax.hapi.callbacks import ReduceLROnPlateau as ReduceLROnPlateau
from pirjax.hapi.callbacks import VisualDL as VisualDL
