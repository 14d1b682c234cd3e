batch_size: 4
iters: 6
train_dataset: &data
  type: Dataset
  dataset_root: ..
  train_path: ../all.txt
  val_path: ../all.txt
  num_classes: 4
  mode: train
  transforms: [{type: Normalize}]
val_dataset: {<<: *data, mode: val}
optimizer: {type: SGD, momentum: 0.9, weight_decay: 4.0e-5}
# The first filters are so small that at a usual rate one step would replace them, and magnify rounding.
lr_scheduler: {type: PolynomialDecay, learning_rate: 1.0e-6, end_lr: 0, power: 0.9}
loss: {types: [{type: DiceLoss}], coef: [1]}  # The script names its own.
model:
  type: PPLiteSeg
  backbone: {type: STDC1}
  arm_out_chs: [32, 64, 128]
  seg_head_inter_chs: [32, 64, 64]
