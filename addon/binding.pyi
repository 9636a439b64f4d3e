# For the type checker. In the extension's zip, `binding` is the package bindings/python/kiln.
from kiln import *  # noqa: F403
from kiln import installed as installed
