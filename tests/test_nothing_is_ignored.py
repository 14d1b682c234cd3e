"""Whatever a public function takes, or a public class stores, is read, or says here why not."""

import ast
import re
from pathlib import Path

import pytest

import pirjax

_ROOT = Path(pirjax.__file__).parent
_INTERNAL = {"cli", "codegen", "compat", "compiler", "display", "frontend", "runtime", "testing"}
"""Not Paddle's namespace. Rules and lowerings take what the registry passes to all of them."""
_EVERYWHERE = {
    "self": "a method's own object",
    "cls": "a method's own class",
    "name": "in Paddle too it only labels an op",
}

UNREAD_ARGUMENTS = {
    "Python's own protocol passes it": """
        _GradMode.__exit__(exception) LazyGuard.__exit__(exception) StaticFunction.__get__(owner)
        Storage.__array__(copy) _Capsule.__dlpack__(_) Profiler.__exit__(exception)
        RecordEvent.__exit__(exception)""",
    "a callback is given what others of its kind need": """
        _Call.backward(wanted) _same_paddings(_) _unchanged(_) _SpectralNorm.refine(inputs)
        _write_back(base) Assign.values(shape) CyclicLR._triangular_scale_fn(x)
        ShardingStage1.__call__(key) Accuracy.compute(args) Accuracy.update(args)
        Stateful._add_state(param) _WorkerBackend.load(arguments) _refuse_plain_jax(value)""",
    "it is there for a subclass that overrides the method": """
        BaseTransform._get_params(inputs)
        Decoder.finalize(sequence_lengths) BeamSearchDecoder.finalize(sequence_lengths)
        BeamSearchDecoder._beam_search_step(time) Layer._build_once(inputs, kwargs)
        Optimizer._create_accumulators(parameters) Optimizer._finish_update(parameters_and_grads)
        Optimizer._get_no_grad_set(loss) Optimizer._apply_optimize(loss)
        Optimizer._create_optimization_pass(param_group_idx) Stateful._add_moments_pows(p)
        L1Decay.__call__(grad) L2Decay.__call__(grad)""",
    "ops go to the program being built, which is the one that the block belongs to": """
        Initializer.forward(block) Normal.forward(block) L1Decay.__call__(block)
        L2Decay.__call__(block) Optimizer._create_accumulators(block)
        Optimizer._finish_update(block) Stateful._create_accumulators(block)
        Composed._append_optimize_op(block) SGD._append_optimize_op(block)
        Momentum._append_optimize_op(block) Adam._append_optimize_op(block)
        AdamW._append_optimize_op(block) Adamax._finish_update(block)""",
    "state has its value at once, and serves every program and executor": """
        Optimizer.backward(startup_program) Optimizer._apply_optimize(startup_program)
        LearningRate._global_learning_rate(program) save_inference_model(executor) load(executor)""",
    "it tunes memory, streams or kernels, and no result depends on it": """
        Predictor.clone(stream)
        Accumulators._add_accumulator(device) Storage.set(place) copy_(blocking, non_blocking)
        conv2d(use_cudnn) conv2d_transpose(use_cudnn) PyLayerContext.mark_not_inplace(args)
        to_static(build_strategy, backend) CompiledProgram(build_strategy)
        dynamic_decode(is_test) while_loop(is_test) isin(assume_unique)
        _mp_allreduce(use_calc_stream, use_model_parallel, skip_c_identity_dynamic)
        _c_identity(skip_c_identity_dynamic) PipelineLayer.__init__(seg_method)
        wait(group, use_calc_stream)""",
    "Paddle 3 does not read it either": """
        instance_norm(running_mean, running_var, use_input_stats, momentum)
        Executor.run(feed_var_name, fetch_var_name, use_program_cache, use_prune)
        Accumulators._add_accumulator(type) Identity.__init__(args, kwargs)
        autocast(device_type, cache_enabled) is_autocast_enabled(device_type)
        get_autocast_dtype(device_type)""",
    "it allows or asks for what happens anyway": """
        save_state_dict(async_save) load_state_dict(offload)
        get_path_from_url(check_exist) shard_optimizer(gradient_accumulation_steps)""",
    "nothing is logged": "init(log_level)",
    "it only labels ops": "name_scope(prefix)",
    "no device of any such type can be used": "is_compiled_with_custom_device(device_type)",
    "without it Paddle leaves the new elements undefined, and zeros will do": "resize_(fill_zero)",
    "a saved op has nothing extra to clip": "save(clip_extra) save_inference_model(clip_extra)",
}
"""For each reason, `function(argument, ...)` or `Class.method(argument, ...)`."""

UNREAD_ATTRIBUTES = {
    "libraries read it from the layers and optimizers of hybrid parallelism": """
        _inner_opt local_params fuse_matmul_bias out_features shared_weight_attr
        input_size_per_partition output_size_per_partition""",
    "it describes the object to its users, and Paddle's forward does not read it either": """
        covariance_matrix precision_matrix scale_tril
        column embed_dim nhead in_features div_value n_classes _num_embeddings _embedding_dim
        _weight_shape _param_attr group_name current_endpoint dev_id device_type""",
    "Paddle's libraries read it": "_batch_sampler _dataset",
    "training loops read it to learn whether the step was skipped": "_cache_found_inf",
    "Paddle reads it only for a ProgramDesc": "_is_test _in_place",
    "`Composed` reads it by the name that `_group_settings` gives": """
        _centered _rho _momentum_decay _exclude_from_weight_decay_fn _lamb_weight_decay""",
}


def _functions(node, owner=""):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            # Hints for Paddle's engine are left out: the decorator stores their arguments.
            if "_records_calls" not in map(ast.unparse, child.decorator_list):
                yield from _functions(child, f"{child.name}.")
        elif isinstance(child, ast.FunctionDef):
            yield owner + child.name, child
        elif isinstance(child, (ast.If, ast.Try)):
            yield from _functions(child, owner)


def _is_ellipsis(node):
    return isinstance(node, ast.Constant) and node.value is ...


def unread_arguments(tree):
    """Private functions count too: a public one may do no more than pass an argument on."""
    for name, function in _functions(tree):
        last = function.body[-1]
        if isinstance(last, ast.Raise) or (isinstance(last, ast.Expr) and _is_ellipsis(last.value)):
            continue  # It refuses every call, or only declares a signature.
        if function.name.startswith("on_"):
            continue  # An event of `Model` gives all callbacks the same arguments.
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        if "locals" not in read:
            taken = (n.arg for n in ast.iter_child_nodes(function.args) if isinstance(n, ast.arg))
            yield from (f"{name}({arg})" for arg in taken if arg not in read | _EVERYWHERE.keys())


def _listed(exemptions):
    return {item for items in exemptions.values() for item in items.replace(", ", ",").split()}


@pytest.fixture(scope="module")
def sources():
    return {path.relative_to(_ROOT): path.read_text() for path in _ROOT.rglob("*.py")}


@pytest.fixture(scope="module")
def public(sources):
    return [ast.parse(text) for path, text in sources.items() if path.parts[0] not in _INTERNAL]


def test_every_argument_is_read(public):
    calls = (item.rstrip(")").split("(") for item in _listed(UNREAD_ARGUMENTS))
    exempt = {f"{name}({arg})" for name, args in calls for arg in args.split(",")}
    unread = {item for tree in public for item in unread_arguments(tree)}
    assert sorted(unread - exempt) == [], "honour these, raise, or give the reason"
    assert sorted(exempt - unread) == [], "these need no exemption any more"


def test_every_stored_attribute_is_read(sources, public):
    nodes = [n for tree in public for n in ast.walk(tree) if isinstance(n, ast.Attribute)]
    stores = [n for n in nodes if isinstance(n.ctx, ast.Store) and ast.unparse(n.value) == "self"]
    unread = {n.attr for n in stores} - {n.attr for n in nodes if isinstance(n.ctx, ast.Load)}
    internal = "".join(text for path, text in sources.items() if path.parts[0] in _INTERNAL)
    unread -= set(re.findall(r"(?<!self)\.(\w+)", internal))
    assert sorted(unread) == sorted(_listed(UNREAD_ATTRIBUTES))


def test_the_search_finds_what_is_dropped():
    source = "class A:\n def f(self, a, b, c=0, *rest, name=None, **more):\n  del b\n  return a"
    dropped = ["A.f(b)", "A.f(c)", "A.f(rest)", "A.f(more)"]
    assert list(unread_arguments(ast.parse(source))) == dropped
