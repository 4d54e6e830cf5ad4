"""From a corpus to a model: shards, workers, resuming and merging."""

from selpref.pipeline.build import build_model
from selpref.pipeline.merge import merge_models
from selpref.pipeline.summary import Summary

__all__ = ["Summary", "build_model", "merge_models"]
