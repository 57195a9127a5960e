"""Stands in for Yield's SDK where that is not installed.

This folder is on PYTHONPATH, which comes before installed packages, so it looks for the real one and gives way to it.
"""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

_here = os.path.dirname(os.path.realpath(__file__))
_installed = PathFinder.find_spec(__name__, [folder for folder in sys.path if os.path.realpath(folder) != _here])

if _installed and _installed.loader:
    sys.modules[__name__] = module_from_spec(_installed)
    _installed.loader.exec_module(sys.modules[__name__])
else:
    import trueup_skill

    sys.modules[__name__] = trueup_skill
