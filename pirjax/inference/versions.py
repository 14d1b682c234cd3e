"""What deployment code asks about the library before it chooses an engine."""

from pirjax import version


def get_version() -> str:
    """Lines of `key: value`, of which the first gives the release of Paddle whose API this is."""
    return (
        f"version: {version.full_version}\n"
        f"commit: {version.commit}\n"
        f"pirjax: {version.pirjax_version}\n"
    )


def get_trt_compile_version() -> tuple[int, int, int]:
    """(0, 0, 0), as in a build of Paddle without TensorRT."""
    return 0, 0, 0


get_trt_runtime_version = get_trt_compile_version
