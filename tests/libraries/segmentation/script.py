"""A user's script for PaddleSeg, whose package has no commands: `script.py ITERATIONS LOSS...`.

It trains, predicts and exports. The first run saves the first weights for the others.
The library's log and its evaluation predate 0-D tensors, and so need `FLAGS_set_to_1d`.
"""

import json
import sys
import time
from pathlib import Path

import paddle
from paddleseg import core
from paddleseg.cvlibs import Config, SegBuilder, manager
from paddleseg.deploy.export import WrappedModel
from paddleseg.transforms import Compose

(has_old_rules,) = paddle.get_flags("FLAGS_set_to_1d").values()
iterations, first = int(sys.argv[1]), Path("../first.pdparams")
criteria = [manager.LOSSES[name]() for name in sys.argv[2:]]
builder = SegBuilder(Config(str(Path(__file__).with_name("config.yml")), iters=iterations))
paddle.seed(0)
model = builder.model
if not first.exists():
    paddle.save(model.state_dict(), str(first))
model.set_state_dict(paddle.load(str(first)))

report = {"losses": [], "times": []}
for criterion in criteria:
    criterion.register_forward_post_hook(lambda _, __, loss: report["losses"].append(float(loss)))
hook = model.register_forward_pre_hook(lambda *_: report["times"].append(time.perf_counter()))
core.train(
    model,
    builder.train_dataset,
    optimizer=builder.optimizer,
    iters=iterations,
    batch_size=builder.config.batch_size,
    losses={"types": criteria, "coef": [1] * len(criteria)},
    log_iters=1 if has_old_rules else iterations + 1,
    num_workers=1,
)
images = sorted(map(str, Path("..").glob("?.png")))
weights = f"output/iter_{iterations}/model.pdparams"
core.predict(model, weights, Compose(builder.val_transforms), images * 3)
hook.remove()
if has_old_rules:
    report["accuracy"] = core.evaluate(model, builder.val_dataset)[1]
Path("report.json").write_text(json.dumps(report))

wrapped = WrappedModel(model, "softmax")
wrapped.eval()
spec = paddle.static.InputSpec([None, 3, None, None])
paddle.jit.save(paddle.jit.to_static(wrapped, input_spec=[spec]), "export/model")
