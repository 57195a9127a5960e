"""Loaded into every Python process of an agent through PYTHONPATH, ahead of the user's own sitecustomize."""

import importlib.machinery
import importlib.util
import os
import sys


def _run_the_next_one() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    others = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        module = importlib.util.module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)


if os.environ.get("TRUEUP_CAPTURE"):
    import _trueup_preload

    _trueup_preload.install()
_run_the_next_one()
