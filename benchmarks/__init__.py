"""The measurements behind docs/. Run each as `python -m benchmarks.NAME` from the checkout."""
