"""One program at each level on its way to XLA."""

from __future__ import annotations

from typing import Any

import jax

from pirjax import jit
from pirjax.compiler.ops import Program, draws
from pirjax.display.listing import listing
from pirjax.display.view import View, folded, joined, tag
from pirjax.frontend.calls.calling import Convention, Shapes


def stages(program: Program, shapes: Shapes | None = None) -> View:
    """The program as PIR and, after the passes, as a jaxpr and as StableHLO.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        shapes: The only input's shape, or each input's in a list or in a dict by name. It can be
            None only if the program leaves no size open.
    """
    pir, inputs = listing(program), program.inputs
    sizes = Convention(program).shapes([v.shape for v in inputs] if shapes is None else shapes)
    specs = {v.name: jax.ShapeDtypeStruct(size, v.dtype.numpy) for v, size in zip(inputs, sizes)}
    with jax.enable_x64(True):
        bounds: dict[str, int] | None = {} if program.constraints.ceilings else None
        writes = bool(program.ops_with("write"))
        function, weights = jit.to_jax(program, bounds=bounds, with_state=writes)
        key = jax.random.key(0) if draws(program.walk()) else None

        def main(weights: Any, inputs: Any, key: Any) -> Any:
            return jax.tree.leaves(function(weights, key=key, **inputs))

        traced = jax.jit(main).trace(weights, specs, key)
        texts = {"jaxpr": str(traced.jaxpr), "StableHLO": traced.lower().as_text()}
    sections = [folded(tag("b", name), tag("div.code", text)) for name, text in texts.items()]
    body = joined([folded(tag("b", "PIR"), pir.body, is_open=True), *sections])
    return View("From PIR to XLA", body, "\n".join([repr(pir), *texts.values()]))
