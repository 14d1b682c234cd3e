"""The logger to which `fleet` and the libraries on it report."""

from __future__ import annotations

import logging

logger = logging.getLogger("pirjax.distributed.fleet")
