"""The base class through which editors and type checkers find the methods of Tensor."""


class TensorMethods:
    """Empty at run time. The stub beside this file declares what higher layers attach to Tensor."""
