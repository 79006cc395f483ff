"""Turns plain functions into vector machine code. The only home of numba and llvmlite."""
