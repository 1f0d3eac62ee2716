"""Runs the steps and the measures on Dask arrays. Only these modules import Dask."""
