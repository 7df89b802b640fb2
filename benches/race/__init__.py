"""Races memrefc against onnxruntime, XLA and upstream MLIR, for the figures of docs/performance.md."""
