"""Starting and stopping the processes of a run: `python -m pirjax.distributed.launch`."""
