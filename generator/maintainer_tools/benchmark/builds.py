"""Whole builds: against stock MkDocs Material, and against a guide ten times the size."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from maintainer_tools.benchmark.measuring import (
    Bench,
    Cost,
    Figure,
    growth_figures,
    program,
    take_turns,
)
from maintainer_tools.benchmark.projects import copy_guide, multiply, write_stock

RUNTIME_CACHE = ".cache/playground"


def build(bench: Bench, project: Path, *options: str) -> Cost:
    shutil.rmtree(project / "site", ignore_errors=True)
    return bench.run([program("mkdocs"), "build", *options], project)


def built_guide(bench: Bench, name: str) -> Path:
    """A copy of the guide. Its first build, which is not measured, fills the caches."""
    project = copy_guide(bench.checkout, bench.scratch / name)
    if (bench.checkout / RUNTIME_CACHE).is_dir():
        shutil.copytree(bench.checkout / RUNTIME_CACHE, project / RUNTIME_CACHE)
    # Only a strict build fails when the playground is left out.
    build(bench, project, "--strict")
    return project


def cold_build(bench: Bench) -> Iterator[Figure]:
    ours = built_guide(bench, "cold")
    stock = write_stock(ours, bench.scratch / "cold-stock")
    # The baseline keeps its bytecode, and jieba's cached dictionary.
    build(bench, stock)

    def from_download() -> Cost:
        for compiled in list((ours / RUNTIME_CACHE).glob("python-*")):
            shutil.rmtree(compiled)
        return build(bench, ours, "--strict")

    fetched, compiled, baseline = take_turns(
        bench.repeats,
        from_download,
        partial(build, bench, ours, "--strict"),
        partial(build, bench, stock),
    )
    yield Figure("Cold build, playground compiled", compiled.seconds, baseline.seconds, 1.0)
    yield Figure("First build, or after a model edit", fetched.seconds, baseline.seconds, 1.3)
    size = sum(file.stat().st_size for file in (ours / "site").rglob("*") if file.is_file())
    yield Figure("The built site", size, None, 35e6, "bytes")


def site_growth(bench: Bench) -> Iterator[Figure]:
    single = built_guide(bench, "single")
    tenfold = shutil.copytree(single, bench.scratch / "tenfold")
    multiply(tenfold, 10)
    sides = (partial(build, bench, project, "--strict") for project in (tenfold, single))
    yield from growth_figures(
        "Build, ten times the pages and claims", *take_turns(bench.repeats, *sides)
    )
