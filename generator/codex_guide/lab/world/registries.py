"""Every public host that the jail stands in for, and what each registry serves at which address."""

import json
from collections.abc import Iterator
from functools import cache
from hashlib import sha1, sha256
from itertools import product

from codex_guide.lab.world import packages
from codex_guide.lab.world.packages import VERSION

ORIGIN = "https://github.com/dev/app.git"
# Each registry, and where it redirects a download, if it does.
NPM = {
    "registry.npmjs.org": "",
    "registry.npmmirror.com": "cdn.npmmirror.com/packages",
    # A company's own.
    "npm.corp.example": "",
}
# Each index, and where its files are.
PYPI = {
    "pypi.org/simple": "files.pythonhosted.org/packages",
    "pypi.tuna.tsinghua.edu.cn/simple": "pypi.tuna.tsinghua.edu.cn/packages",
    "mirrors.tuna.tsinghua.edu.cn/pypi/web/simple": (
        "mirrors.tuna.tsinghua.edu.cn/pypi/web/packages"
    ),
    "mirrors.aliyun.com/pypi/simple": "mirrors.aliyun.com/pypi/packages",
}
# Each index, where it says that its files are, and where that redirects.
CRATES = {
    "index.crates.io": ("static.crates.io/crates", ""),
    # The real one also picks `lf6-static` and `lf9-static`.
    "rsproxy.cn/index": ("rsproxy.cn/api/v1/crates", "lf3-static.rsproxy.cn/obj/rsproxy/crates"),
}
GO_PROXY = "proxy.golang.org"
GO_CHECKSUMS = "sum.golang.org"
# Each proxy, and where its users reach the checksum database.
GO = {
    GO_PROXY: GO_CHECKSUMS,
    "goproxy.cn": f"goproxy.cn/sumdb/{GO_CHECKSUMS}",
}

# An address without its scheme, and its content. Text is another address to redirect to.
Pages = Iterator[tuple[str, bytes | str]]


def pages(checksum_database: dict[str, bytes]) -> dict[str, bytes | str]:
    return dict((*_npm(), *_pypi(), *_crates(), *_go(checksum_database)))


def _npm() -> Pages:
    for registry, files in NPM.items():
        yield f"{registry}/-/npm/v1/security/advisories/bulk", b"{}"
        for name in packages.NPM:
            content, file = packages.npm_package(name), f"{name}-{VERSION}.tgz"
            address = f"{registry}/{name}/-/{file}"
            dist = {"tarball": f"https://{address}", "shasum": sha1(content).hexdigest()}
            versions = {VERSION: packages.npm_manifest(name) | {"dist": dist}}
            about = {"name": name, "dist-tags": {"latest": VERSION}, "versions": versions}
            yield f"{registry}/{name}", _json(about)
            yield from _download(address, files and f"{files}/{name}/{VERSION}/{file}", content)


def _pypi() -> Pages:
    for (index, files), name in product(PYPI.items(), packages.PYPI):
        content, file = packages.wheel(name), f"{name}-{VERSION}-py3-none-any.whl"
        link = f"https://{files}/{file}#sha256={sha256(content).hexdigest()}"
        yield f"{index}/{name}/", f'<!DOCTYPE html><a href="{link}">{file}</a>'.encode()
        yield f"{files}/{file}", content


def _crates() -> Pages:
    for (index, (downloads, files)), name in product(CRATES.items(), packages.CRATES):
        content = packages.crate(name)
        about = {"name": name, "vers": VERSION, "deps": [], "features": {}}
        checksum = {"cksum": sha256(content).hexdigest()}
        yield f"{index}/config.json", _json({"dl": f"https://{downloads}"})
        yield f"{index}/{name[:2]}/{name[2:4]}/{name}", _json(about | checksum)
        address = f"{downloads}/{name}/{VERSION}/download"
        yield from _download(address, files and f"{files}/{name}/{VERSION}.crate", content)


def _go(checksum_database: dict[str, bytes]) -> Pages:
    for proxy, database in GO.items():
        versions = f"{proxy}/{packages.GO_MODULE}/@v"
        yield f"{versions}/list", f"v{VERSION}\n".encode()
        yield f"{versions}/v{VERSION}.info", _json({"Version": f"v{VERSION}"})
        yield f"{versions}/v{VERSION}.mod", packages.GO_MOD.encode()
        yield f"{versions}/v{VERSION}.zip", packages.zipped(packages.GO_FILES)
        for path, content in {"supported": b"", **checksum_database}.items():
            yield f"{database}/{path}", content


def _download(address: str, redirect: str, content: bytes) -> Pages:
    if redirect:
        yield address, redirect
    yield redirect or address, content


def _json(data: object) -> bytes:
    return json.dumps(data).encode()


@cache
def hosts() -> list[str]:
    addresses = (ORIGIN.removeprefix("https://"), *pages({}))
    return sorted({address.partition("/")[0] for address in addresses})
