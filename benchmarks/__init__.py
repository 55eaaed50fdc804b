"""Measurements of speed, cost and quality: python -m benchmarks --help"""
