"""Measures each model, and decides which roles it may hold."""

from lanes.bench.step import bench

__all__ = ["bench"]
