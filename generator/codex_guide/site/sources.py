"""Read the pages that MkDocs will, so that the checks see all that it renders."""

import re
from pathlib import Path

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from codex_guide.claims.entries import ProblemError, collecting, read_text
from codex_guide.model.verdict import Location
from codex_guide.site.guide import Sources
from codex_guide.site.markdown.documents import parse_document
from codex_guide.site.memo import Memo
from codex_guide.site.repository import with_repository

_SNIPPETS = "pymdownx.snippets"
_SCISSORS = re.compile(r"^([ \t]*)(;*-+8<-+)", re.M)


def project_folder(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).absolute().parent


def read_sources(config: MkDocsConfig, files: list[File], memo: Memo) -> Sources:
    pages = {file.src_uri for file in files if file.is_documentation_page()}
    others = {file.src_uri for file in files} - pages
    found = Sources(Path(config.docs_dir), project_folder(config) / "locales", {}, others, [])
    for path in sorted(pages):
        with collecting(found.problems):
            text = _with_snippets(config, path, read_text(found.docs / path, f"docs/{path}"))
            text = with_repository(path, text, config.repo_url, project_folder(config))
            found.documents[path] = memo.call(path, parse_document, path, text)
            found.problems.extend(found.documents[path].problems)
    return found


def _with_snippets(config: MkDocsConfig, path: str, text: str) -> str:
    if _SNIPPETS not in config.markdown_extensions or not _SCISSORS.search(text):
        return text
    # The extension runs again when the page is rendered, and appends its files then.
    settings = {**config.mdx_configs.get(_SNIPPETS, {}), "auto_append": []}
    markdown = Markdown(extensions=[_SNIPPETS], extension_configs={_SNIPPETS: settings})
    try:
        lines = markdown.preprocessors["snippet"].run(text.split("\n"))
    except Exception as error:  # The extension's own errors have no narrower base.
        raise ProblemError(Location(f"docs/{path}"), str(error)) from None
    # What is left was escaped, and must be so again.
    return _SCISSORS.sub(r"\1;\2", "\n".join(lines))
