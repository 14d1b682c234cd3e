"""Public image data sets, and folders of images."""

from pirjax.vision.datasets.cifar import Cifar10, Cifar100
from pirjax.vision.datasets.flowers import Flowers
from pirjax.vision.datasets.folder import DatasetFolder, ImageFolder
from pirjax.vision.datasets.mnist import MNIST, FashionMNIST
from pirjax.vision.datasets.voc2012 import VOC2012

__all__ = [
    "MNIST",
    "VOC2012",
    "Cifar10",
    "Cifar100",
    "DatasetFolder",
    "FashionMNIST",
    "Flowers",
    "ImageFolder",
]
