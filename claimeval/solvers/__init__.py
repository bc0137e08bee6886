"""Hinge-loss solvers: arrays in, arrays out."""
