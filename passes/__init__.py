"""The built-in passes. They use the public API alone, as any plug-in would."""

from importlib import import_module
from pkgutil import walk_packages

from hlo_opt import Registry

# Defining a pass or rule registers it, so a new file needs no entry anywhere.
with Registry.installed:
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
