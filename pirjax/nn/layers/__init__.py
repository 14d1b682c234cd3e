"""The layers, by family. `pirjax.nn` gathers their names."""
