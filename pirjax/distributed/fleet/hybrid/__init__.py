"""The layers and wrappers of hybrid parallelism, which `fleet.meta_parallel` exports."""
