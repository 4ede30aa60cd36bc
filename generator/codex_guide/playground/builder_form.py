"""The controls of "Build my config". The recipes themselves are in `advice/needs/`."""

from typing import NamedTuple

from codex_guide.model import CODEX_RELEASE
from codex_guide.playground.assets import FOLDER
from codex_guide.playground.embed import TEMPLATES
from codex_guide.text.wording import Wording


class Choice(NamedTuple):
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
        Choice("edit"),
        Choice("review-edits"),
        Choice("folder", "list", ("~/lib",)),
        Choice("commit"),
        Choice("ask-before-pushing", "address", ("git@github.com:me/app.git",)),
    ),
    "install": (
        Choice("npm", "address", _NPM),
        Choice("pnpm", "address", _NPM),
        Choice("pip", "address", _PYPI),
        Choice("uv", "address", _PYPI),
        Choice("cargo", "address", ("sparse+https://rsproxy.cn/index/",)),
        Choice("go", "address", ("https://goproxy.cn",)),
    ),
    "network": (
        Choice("dev-server"),
        Choice("start-server"),
        Choice("host", "list", ("api.example.com",)),
        Choice("private-host", "list", ("npm.corp.example",)),
    ),
    "hide": (Choice("secrets"), Choice("hide", "list", ("**/*.pem",))),
}


def builder_html(t: Wording, root: str) -> str:
    template = TEMPLATES.get_template("builder.html")
    return template.render(t=t, groups=CHOICES, folder=root + FOLDER, release=CODEX_RELEASE).strip()
