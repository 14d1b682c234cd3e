"""Schedules for the learning rate. They are plain Python, and advance between steps."""

from pirjax.optimizer.lr.cycles import *
from pirjax.optimizer.lr.decays import *
from pirjax.optimizer.lr.scheduler import *
