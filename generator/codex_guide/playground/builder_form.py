"""The controls of "Build my config". The recipes themselves are in `advice/needs/`."""

from typing import NamedTuple

from codex_guide.model import CODEX_RELEASE
from codex_guide.playground.assets import FOLDER
from codex_guide.playground.embed import TEMPLATES
from codex_guide.report.wording import Wording


class RecipeBox(NamedTuple):
    recipe: str
    # `address` for one value that may be left out, or `list` for one or more.
    takes: str = ""
    # The first is the field's placeholder. An address's field offers them all.
    examples: tuple[str, ...] = ()


_NPM = ("https://registry.npmmirror.com",)
_PYPI = ("https://pypi.tuna.tsinghua.edu.cn/simple", "https://mirrors.aliyun.com/pypi/simple/")
# Catalogs word each group as `builder.group.<name>`.
CHOICES = {
    "work": (
        RecipeBox("edit"),
        RecipeBox("review-edits"),
        RecipeBox("folder", "list", ("~/lib",)),
        RecipeBox("commit"),
        RecipeBox("ask-before-pushing", "address", ("git@github.com:me/app.git",)),
    ),
    "install": (
        RecipeBox("npm", "address", _NPM),
        RecipeBox("pnpm", "address", _NPM),
        RecipeBox("pip", "address", _PYPI),
        RecipeBox("uv", "address", _PYPI),
        RecipeBox("cargo", "address", ("sparse+https://rsproxy.cn/index/",)),
        RecipeBox("go", "address", ("https://goproxy.cn",)),
    ),
    "network": (
        RecipeBox("dev-server"),
        RecipeBox("start-server"),
        RecipeBox("host", "list", ("api.example.com",)),
        RecipeBox("private-host", "list", ("npm.corp.example",)),
    ),
    "hide": (RecipeBox("secrets"), RecipeBox("hide", "list", ("**/*.pem",))),
}


def builder_html(t: Wording, root: str) -> str:
    template = TEMPLATES.get_template("builder.html")
    return template.render(t=t, groups=CHOICES, folder=root + FOLDER, release=CODEX_RELEASE).strip()
