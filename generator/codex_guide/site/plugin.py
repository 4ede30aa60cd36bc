"""The MkDocs plugin: the one file that knows MkDocs."""

import logging
import re
from pathlib import Path
from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from codex_guide.site.addresses import published_path, root_from, url_of
from codex_guide.site.build import Site, build_site
from codex_guide.site.checks.rendered import is_input
from codex_guide.site.frame import Frame
from codex_guide.site.memo import Memo
from codex_guide.site.phrases import MISSING
from codex_guide.site.staging import Staging

log = logging.getLogger("mkdocs.plugins.codex_guide")

THEME = Path(__file__).parent / "theme"
# Material's own search and its source maps, which the guide does not use.
_UNUSED = re.compile(r"assets/(javascripts/(lunr|workers)/|.*\.min\.\w+\.map$)")


class _RenderedPage(Page):
    """A page whose HTML is there already: the checks and the site share one Markdown parser."""

    def read_source(self, config: MkDocsConfig) -> None:
        pass

    def render(self, config: MkDocsConfig, files: Files) -> None:
        pass


class _CompiledTemplates(BytecodeCache):
    """`mkdocs serve` makes a new Jinja environment for every rebuild."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], Any] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


class GuidePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    _site: Site

    def __init__(self) -> None:
        self._memo = Memo()
        self._templates = _CompiledTemplates()
        self._warnings = CountHandler()
        self._is_serving = False
        self._staging: Staging | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and so its memo, from one rebuild to the next."""
        self._is_serving = command == "serve"

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        server.watch(str(_project(config) / "locales"))

    def on_config(self, config: MkDocsConfig) -> None:
        if not config.use_directory_urls:
            raise PluginError("The guide needs `use_directory_urls: true`.")
        locales = _project(config) / "locales"
        self._site = build_site(Path(config.docs_dir), locales, config.nav, self._memo)
        self._warnings = CountHandler(level=logging.WARNING)
        logging.getLogger("mkdocs").addHandler(self._warnings)
        self._report()
        # `nav` names pages without their language, so MkDocs cannot read it.
        config.nav = None
        config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
        config.theme.static_templates.discard("sitemap.xml")
        self._staging = Staging(Path(config.site_dir))
        config.site_dir = str(self._staging.folder)

    def _report(self) -> None:
        for notice in self._site.notices:
            log.info(notice)
        for warning in self._site.warnings:
            log.warning(warning)
        for name in self._site.navigation.unlisted():
            log.warning(f"{name} is not in `nav` in mkdocs.yml")
        if problems := self._site.problems:
            count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
            report = "\n".join([f"The guide has {count}:", *map(str, problems)])
            if not self._is_serving:
                raise PluginError(report)
            log.error(report)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        kept = []
        for file in files:
            path, page = file.src_uri, self._site.pages.get(file.src_uri)
            if page:
                file.dest_uri = url_of(path) + "index.html"
                shown = _RenderedPage(page.document.title, file, config)
                shown.markdown, shown.content = page.markdown, page.html
            elif file.is_documentation_page() or is_input(path) or _UNUSED.match(path):
                continue
            else:
                file.dest_uri = published_path(path)
            kept.append(file)
        return Files(kept)

    def on_env(self, env: Environment, /, **_: Any) -> None:
        env.bytecode_cache = self._templates

    def on_page_context(
        self, context: Any, /, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> None:
        path = page.file.src_uri
        context["frame"] = Frame(
            self._site, self._site.pages[path], root_from(path), config.repo_url
        )

    def on_template_context(self, context: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        root = context["base_url"].rstrip("/") + "/"
        context["frame"] = Frame(self._site, None, root, config.repo_url)

    def on_post_page(self, output: str, /, **_: Any) -> None:
        """The theme's words are asked for only now. The gate has seen all the others."""
        if not self._is_serving and (missing := MISSING.search(output)):
            raise PluginError(f"locales: message `{missing[1]}` is missing in every language")

    on_post_template = on_post_page

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        assert self._staging
        playground = self._site.playground(_project(config) / ".cache")
        if playground.problem:
            log.warning(playground.problem)
        # MkDocs fails a strict build only after this hook.
        if not (config.strict and self._warnings.get_counts()):
            self._staging.write({**self._site.files(config.site_url or ""), **playground.files})
            self._staging.publish()
            if not self._is_serving:
                log.info(f"Moved the finished site to {self._staging.site}")
        config.site_dir = str(self._staging.site)
        self.on_shutdown()

    def on_build_error(self, *, error: Exception) -> None:
        self.on_shutdown()

    def on_shutdown(self) -> None:
        logging.getLogger("mkdocs").removeHandler(self._warnings)
        if self._staging:
            self._staging.discard()


def _project(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).absolute().parent
