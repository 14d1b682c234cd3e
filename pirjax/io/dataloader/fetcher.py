"""Reading batches from a dataset, in a worker or in the calling process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pirjax.io.dataloader.collate import default_collate_fn
from pirjax.io.samplers import batches


class Fetcher(NamedTuple):
    """Reads and collates samples. A worker replaces `iterate`, so that it can stop in mid-batch."""

    dataset: Any
    collate_fn: Callable[[Any], Any] | None
    is_batched: bool
    batch_size: int | None
    drop_last: bool
    iterate: Callable[[Iterable[Any]], Iterator[Any]] = iter

    def fetch(self, key: Any) -> Any:
        """The batch at a list of indices or, without batching, the sample at one index."""
        if not self.is_batched:
            return self._collate(self.dataset[key])
        return self._collate([self.dataset[index] for index in self.iterate(key)])

    def stream(self) -> Iterator[Any]:
        """The batches of an iterable dataset."""
        samples, size = self.iterate(self.dataset), self.batch_size
        for each in batches(samples, size, self.drop_last) if size else samples:
            yield self._collate(each)

    def _collate(self, samples: Any) -> Any:
        if self.collate_fn is not None:
            return self.collate_fn(samples)
        return default_collate_fn(samples) if self.is_batched else samples
