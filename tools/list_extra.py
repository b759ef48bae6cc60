"""Print the requirements of one extra of the installed pydfs, for the Makefile."""

import importlib.metadata
import sys

for line in importlib.metadata.requires("pydfs") or []:
    requirement, _, marker = line.partition(";")
    if marker.replace('"', "'").strip() == f"extra == '{sys.argv[1]}'":
        print(requirement)
