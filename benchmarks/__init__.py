"""Commands that measure speed and accuracy. Run them from the checkout: `python -m benchmarks.NAME`."""
