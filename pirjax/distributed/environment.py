"""Paddle's environment variables, through which a launcher tells each process its place."""

from __future__ import annotations

import os

from pirjax.runtime.processes.identity import SELECTED_GPUS, rank_and_world_size


class ParallelEnv:
    """This process's `rank`, the `world_size`, and the `device_id` of its GPU."""

    def __init__(self) -> None:
        self.rank, self.world_size = rank_and_world_size()
        self.device_id = int(os.getenv(SELECTED_GPUS, "0").split(",")[0])
        self.device_type = ""
        self.current_endpoint = os.getenv("PADDLE_CURRENT_ENDPOINT", "")
        self.trainer_endpoints = os.getenv("PADDLE_TRAINER_ENDPOINTS", "").split(",")
        self.local_rank, self.nranks, self.dev_id = self.rank, self.world_size, self.device_id
