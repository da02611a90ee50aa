#!python
"""Installed as `felzen`. It starts the command that the package holds, without importing that."""

import importlib.util
import os
import sys

package = importlib.util.find_spec("felzen")
assert package and package.origin
os.execv(os.path.join(os.path.dirname(package.origin), "felzen"), sys.argv)
