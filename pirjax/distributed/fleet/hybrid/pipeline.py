"""Models that are written as a pipeline of layers. One process runs the whole of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pirjax.autograd import no_grad
from pirjax.autograd.recomputation import recompute
from pirjax.compiler.nests import leaves, unflatten
from pirjax.distributed.fleet.base.topology import CommunicateTopology, HybridCommunicateGroup
from pirjax.distributed.fleet.strategy import DistributedStrategy
from pirjax.distributed.parallel import DataParallel
from pirjax.errors import DTypeError, ShapeError, UnsupportedError, UsageError
from pirjax.frontend import Tensor, args_from
from pirjax.nn import Layer, LayerDict
from pirjax.tensor import stack

Step = Callable[[Any], Any]


class LayerDesc:
    """A layer that a pipeline is to build.

    Args:
        layer_func_or_spec: A subclass of `Layer`.
        *inputs: The arguments of its constructor.
        **kwargs: Its keyword arguments.
    """

    def __init__(self, layer_func_or_spec: type[Layer], *inputs: Any, **kwargs: Any) -> None:
        if not (isinstance(layer_func_or_spec, type) and issubclass(layer_func_or_spec, Layer)):
            raise DTypeError(f"LayerDesc takes a subclass of Layer, not {layer_func_or_spec!r}")
        self.layer_func, self.inputs, self.kwargs = layer_func_or_spec, inputs, kwargs

    def build_layer(self, **extra_kwargs: Any) -> Layer:
        return self.layer_func(*self.inputs, **self.kwargs | extra_kwargs)

    def __repr__(self) -> str:
        given = [*map(repr, self.inputs), *(f"{key}={x!r}" for key, x in self.kwargs.items())]
        return f"{self.layer_func.__name__}({', '.join(given)})"


@args_from(LayerDesc)
class SharedLayerDesc(LayerDesc):
    """A layer that serves at several places in a pipeline, such as a tied embedding.

    Args:
        key: The places with this key share the layer that the first of them describes.
        layer_func: A subclass of `Layer`.
        forward_func: Is called here in the layer's place, with the layer and the input.
        shared_weight_attr: The names of the weights that are tied. In one stage, all are.
    """

    def __init__(
        self,
        key: str,
        layer_func: type[Layer],
        forward_func: Callable[[Layer, Any], Any] | None = None,
        shared_weight_attr: str | list[str] = "weight",
        *inputs: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(layer_func, *inputs, **kwargs)
        self.layer_name, self.forward_func = key, forward_func
        names = shared_weight_attr
        self.shared_weight_attr = [names] if isinstance(names, str) else names


class PipelineLayer(Layer):
    """A chain of layers, each of which takes what the one before has returned.

    Args:
        layers: Layers, their descriptions, and functions. Each layer is named by its position.
        num_stages: Must be 1 or None.
        topology: From `fleet.get_hybrid_communicate_group().topology()`, or None.
        loss_fn: Takes the result and the labels, for `PipelineParallel`.
        seg_method: Has no effect: one stage has all layers.
        recompute_interval: If not 0, each run of so many layers is called through `recompute`.
        recompute_ctx: Its "offload" and "partition" must not be true.
        num_virtual_pipeline_stages: Must be 1 or None.
        use_cudagraph: Must be False.
        use_dualpipev: Must be False.
    """

    def __init__(
        self,
        layers: Iterable[Step | LayerDesc],
        num_stages: int | None = None,
        topology: CommunicateTopology | None = None,
        loss_fn: Callable[..., Tensor] | None = None,
        seg_method: str = "uniform",
        recompute_interval: int = 0,
        recompute_ctx: Mapping[str, Any] | None = None,
        num_virtual_pipeline_stages: int | None = None,
        use_cudagraph: bool = False,
        use_dualpipev: bool = False,
    ) -> None:
        super().__init__()
        stages = num_stages or (topology.get_dim("pipe") if topology else 1)
        if (stages := stages * (num_virtual_pipeline_stages or 1)) != 1 or use_dualpipev:
            raise UnsupportedError(f"a pipeline has one stage here, not {max(stages, 2)}")
        if use_cudagraph or any(map((recompute_ctx or {}).get, ("offload", "partition"))):
            raise UnsupportedError("a pipeline has no CUDA graphs, offloading or partitioning")
        self._loss_fn, self._recompute_interval = [loss_fn], recompute_interval
        self._layers_desc = list(layers)
        self.shared_layers = LayerDict()
        self.run_function = [self._build(*item) for item in enumerate(self._layers_desc)]

    def _build(self, position: int, item: Step | LayerDesc) -> Step:
        if isinstance(item, SharedLayerDesc):
            if item.layer_name not in self.shared_layers:
                self.shared_layers[item.layer_name] = item.build_layer()
            layer = self.shared_layers[item.layer_name]
            return partial(item.forward_func, layer) if item.forward_func else layer
        step = item.build_layer() if isinstance(item, LayerDesc) else item
        if isinstance(step, Layer):
            self.add_sublayer(str(position), step)
        return step

    def _synchronize_shared_weights(self) -> None:
        """Nothing, since one stage has a single copy of each. Libraries call this."""

    def get_num_virtual_stages(self) -> int:
        return 1

    def forward(self, input: Any) -> Any:
        if not (count := self._recompute_interval):
            return _run(self.run_function, input)
        for start in range(0, len(self.run_function), count):
            input = recompute(partial(_run, self.run_function[start : start + count]), input)
        return input


def _run(steps: Sequence[Step], x: Any) -> Any:
    for step in steps:
        x = step(x)
    return x


class PipelineParallel(DataParallel):
    """Trains a `PipelineLayer` on a batch at a time, in `accumulate_steps` equal parts.

    Args:
        layers: The model, with its `loss_fn`.
        hcg: The result of `fleet.get_hybrid_communicate_group`.
        strategy: Its `pipeline_configs` has `accumulate_steps` and `micro_batch_size`.
    """

    def __init__(
        self, layers: PipelineLayer, hcg: HybridCommunicateGroup, strategy: DistributedStrategy
    ) -> None:
        if not isinstance(layers, PipelineLayer):
            raise DTypeError(f"the model must be a PipelineLayer, not {type(layers).__name__}")
        super().__init__(layers, group=hcg.get_data_parallel_group())
        self.accumulate_steps = strategy.pipeline_configs["accumulate_steps"]
        self.micro_batch_size = strategy.pipeline_configs["micro_batch_size"]

    def train_batch(
        self, data: Sequence[Any], optimizer: Any, lr_scheduler: Any = None, scaler: Any = None
    ) -> Tensor:
        """Take one step on `(inputs, labels)`, and return the mean of its parts' losses."""
        self.train()
        losses = []
        for inputs, labels in self._parts(data):
            losses.append(self._loss(inputs, labels))
            share = losses[-1] / self.accumulate_steps
            (scaler.scale(share) if scaler else share).backward()
        if scaler:
            scaler.step(optimizer)
            scaler.update()
        else:
            optimizer.step()
        optimizer.clear_grad()
        if lr_scheduler:
            lr_scheduler.step()
        return stack(losses).mean().detach()

    def eval_batch(self, data: Sequence[Any], compute_loss: bool = False) -> Any:
        """The result for each part of `(inputs, labels)`, or else the mean of their losses."""
        self.eval()
        with no_grad():
            if compute_loss:
                return stack([self._loss(*part) for part in self._parts(data)]).mean()
            return [self(inputs) for inputs, _ in self._parts(data)]

    def _loss(self, inputs: Any, labels: Any) -> Any:
        (loss_fn,) = self._layers._loss_fn
        UsageError.unless(loss_fn is not None, "the PipelineLayer has no loss_fn")
        return loss_fn(self(inputs), labels)

    def _parts(self, data: Sequence[Any]) -> Iterator[Any]:
        count, size, items = self.accumulate_steps, self.micro_batch_size, list(leaves(data))
        for x in items:
            if x is not None and len(x) != count * size:
                raise ShapeError(f"a batch must have {count} parts of {size} rows, not {len(x)}")
        for start in range(0, count * size, size):
            yield unflatten(data, [x if x is None else x[start : start + size] for x in items])
