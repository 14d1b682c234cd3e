"""A function under default `to_static`: each call is replayed, or else recorded."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.frontend.call_site import user_location
from pirjax.frontend.explanation import Explanation, Reason
from pirjax.frontend.generator import GeneratorState
from pirjax.frontend.guards.reach import Unguardable
from pirjax.frontend.lazy.arguments import Arguments
from pirjax.frontend.lazy.cache import ComputationCache
from pirjax.frontend.lazy.graph import Graph
from pirjax.frontend.lazy.mode import Lazy
from pirjax.frontend.lazy.replay import Misses, Replay
from pirjax.frontend.lazy.summary import Summary
from pirjax.frontend.policy import PolicyScope, current_policy
from pirjax.runtime import BoundedCache

_SIGNATURES_KEPT = 64
_REPLAYS_KEPT = 8
"""For one signature: how many states of what the function reads."""


class LazyFunction:
    """Runs a function as eager code would, with compiled code for its ops.

    Args:
        function: Is called as it is, with its control flow unconverted.
        explanation: Is told how each call goes.
        describe: Checks a call's `args` and `kwargs` and gives what `inputs` is to be. It is not
            called for a replay, whose arguments are like those of an earlier call.
    """

    def __init__(
        self, function: Callable[..., Any], explanation: Explanation, describe: Callable[..., Any]
    ) -> None:
        self._function, self._explanation, self._describe = function, explanation, describe
        self._cache = ComputationCache(explanation)
        self._replays: BoundedCache[list[Replay]] = BoundedCache(_SIGNATURES_KEPT)
        self._misses: BoundedCache[Misses] = BoundedCache(_SIGNATURES_KEPT)
        """By the shapes and types of the tensors that are given."""
        self._has_replays = False
        self.inputs: Any = None
        """What `describe` has said of the latest call."""

    def __call__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments = Arguments(args, kwargs)
        replays = self._replays.get(arguments.key, list)
        for replay in replays:
            if replay.applies_to(arguments.tensors):
                replay.misses.count = 0
                draws = replay.reserve_draws() if replay.draws else []
                return self._replay(replay, arguments, draws)
        self.inputs = self._describe(args, kwargs)
        self._explanation.python_runs += 1
        self._explanation.way = "record"
        return self._record(arguments, replays)

    def _replay(self, replay: Replay, arguments: Arguments, draws: list[GeneratorState]) -> Any:
        self.inputs, self._explanation.way = replay.inputs, "replay"
        return replay.run(arguments.tensors, draws)

    def _record(self, arguments: Arguments, replays: list[Replay]) -> Any:
        mode, inputs = Lazy(self._cache), self.inputs
        misses = self._misses.get(tuple([x.meta for x in arguments.tensors]), Misses)
        summary = self._prepare(mode, arguments, replays) if misses.add() else None
        graph, scope = mode.graph, PolicyScope(current_policy())
        try:
            with mode, scope:
                result = self._function(*arguments.args, **arguments.kwargs)
        except Exception:
            graph.run()  # In eager code, the ops before the error have taken effect.
            raise
        with graph.lock:
            if (replay := self._summarize(graph, summary, result)) is None:
                graph.run()
                return result
            # The replay does the work instead. The graph would also compute all that the tape has
            # saved, and so need a program of its own.
            graph.journal.roll_back()
        del result
        replay.inputs, replay.misses = inputs, misses
        replays[:] = [replay, *replays][:_REPLAYS_KEPT]
        self._has_replays = True
        return self._replay(replay, arguments, graph.draws)

    def _prepare(self, mode: Lazy, arguments: Arguments, replays: list[Replay]) -> Summary | None:
        if replays:
            reason = replays[0].difference(arguments.tensors)
            self._explanation.retraces.add(Reason(reason.text, reason.location or user_location()))
        elif self._has_replays:
            text = "the arguments' types, shapes or values are new, or the gradient mode is"
            self._explanation.retraces.add(Reason(text, user_location()))
        try:
            return Summary(mode, self._function, arguments)
        except Unguardable as error:
            self._explanation.obstacles.add(error.reason)
            return None

    def _summarize(self, graph: Graph, summary: Summary | None, result: Any) -> Replay | None:
        if graph.obstacle is not None:
            self._explanation.obstacles.add(graph.obstacle)
        elif summary is not None:
            try:
                return summary.finish(result)
            except Unguardable as error:
                self._explanation.obstacles.add(error.reason)
        return None
