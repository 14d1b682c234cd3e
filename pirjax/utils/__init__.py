"""The parts of `paddle.utils` that scripts use."""

import importlib
from types import ModuleType

from pirjax.utils import dlpack as dlpack
from pirjax.utils import download as download
from pirjax.utils import unique_name as unique_name
from pirjax.utils.install_check import *
from pirjax.utils.nests import *
from pirjax.utils.versions import *


def try_import(module_name: str, err_msg: str | None = None) -> ModuleType:
    """Import an optional dependency, or raise an ImportError that says `err_msg`.

    Args:
        module_name: The module's full name, such as "scipy.io".
        err_msg: The error's text. By default it says which module is missing.
    """
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        raise ImportError(err_msg or f"this needs {module_name}, which is not installed") from error
