"""A user's script for PaddleNLP's `Trainer`: `fine_tune.py EPOCHS`.

It trains and evaluates a tiny ERNIE, resumes from the first checkpoint, and loads what it saved.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import paddle
import tiny
from paddlenlp.trainer import Trainer, TrainerCallback, TrainingArguments
from paddlenlp.transformers import AutoModelForSequenceClassification

IDS = np.random.default_rng(1).integers(1, tiny.VOCABULARY, (32, 32))
STEPS_IN_EPOCH = 4


class Sentences(paddle.io.Dataset):
    def __len__(self):
        return len(IDS)

    def __getitem__(self, index):
        return {"input_ids": IDS[index], "labels": IDS[index, 0] % 2}


class Recorder(TrainerCallback):
    def __init__(self):
        self.losses, self.times = [], []

    def on_step_begin(self, *args, **kwargs):
        self.times.append(time.perf_counter())

    def on_log(self, *args, logs, **kwargs):
        if "loss" in logs:
            self.losses.append(logs["loss"])


def accuracy(result):
    return {"accuracy": float(np.mean(result.predictions.argmax(1) == result.label_ids))}


@paddle.utils.unique_name.guard()  # An optimizer's state goes by names that a new process repeats.
def train(folder, checkpoint=None):
    epochs, recorder = int(sys.argv[1]), Recorder()
    arguments = TrainingArguments(
        folder,
        device="cpu",
        num_train_epochs=epochs,
        per_device_train_batch_size=len(IDS) // STEPS_IN_EPOCH,
        learning_rate=1e-3,
        weight_decay=0.01,
        warmup_steps=2,
        logging_steps=1,
        save_steps=epochs // 2 * STEPS_IN_EPOCH,
        report_to="none",
        disable_tqdm=True,
    )
    trainer = Trainer(
        tiny.model("Ernie", "ForSequenceClassification", **tiny.NO_DROPOUT),
        args=arguments,
        train_dataset=Sentences(),
        eval_dataset=Sentences(),
        compute_metrics=accuracy,
        callbacks=[recorder],
    )
    trainer.train(checkpoint)
    return trainer, recorder


trainer, first = train("first")
report = {"losses": first.losses, "metrics": trainer.evaluate()}
report["logits"] = trainer.predict(Sentences()).predictions.tolist()
trainer.save_model("saved")
loaded = AutoModelForSequenceClassification.from_pretrained("saved")
loaded.eval()
report["loaded_logits"] = loaded(paddle.to_tensor(IDS)).tolist()
_, second = train("second", f"first/checkpoint-{trainer.args.save_steps}")
report |= {"resumed_losses": second.losses, "times": second.times}
Path("fine_tune.json").write_text(json.dumps(report))
