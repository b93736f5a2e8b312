"""The icon, samples and swatches, read through `importlib.resources`."""
