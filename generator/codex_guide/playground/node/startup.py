"""Run inside Pyodide, as the worker's `sitecustomize`: make the imports that follow quicker."""

import gc
import zipimport
from functools import lru_cache

# Python keeps nearly all that it makes while it starts, so a search for garbage finds little.
gc.set_threshold(100_000)
# Left alone, `zipimport` reads each module twice in a row: once for its name, and once to run it.
zipimport._get_module_code = lru_cache(1)(zipimport._get_module_code)  # type: ignore[attr-defined]
