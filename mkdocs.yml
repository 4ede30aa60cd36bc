# A text that is the key of a message in locales/ is shown in each page's language.
site_name: site.name
site_description: site.description
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]

theme:
  name: material
  # The default fonts come from Google, and no page may load anything off-site.
  font: false
  logo: assets/guide/icon.svg
  favicon: assets/guide/icon.svg
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: site.theme.dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/white-balance-sunny, name: site.theme.light }
  features:
    - content.code.copy
    - navigation.footer
    - toc.follow

extra:
  generator: false

plugins:
  - codex-guide

# The plugin adds those that the guide needs: admonitions, attribute lists, tables and fences.
markdown_extensions:
  - footnotes
  - pymdownx.details
  - pymdownx.tabbed:
      alternate_style: true

validation:
  omitted_files: warn
  anchors: warn

# Each page is named once for all languages. A lower-case title is the message `nav.<title>`.
nav:
  - start:
      - index.md
      - git-safety-net.md
      - workspace-write.md
      - approvals.md
      - deleting.md
      - playground.md
  - concepts:
      - writable-paths.md
      - network-switches.md
      - domain-rules.md
      - proxy-limits.md
      - rules.md
      - permission-profiles.md
      - config-layers.md
      - approval-details.md
      - auto-review.md
      - beyond-commands.md
      - ways-out.md
      - trusting.md
      - unattended.md
      - administrators.md
  - recipes:
      - build-my-config.md
      - tools.md
      - recipes/commit.md
      - recipes/ask-before-pushing.md
      - recipes/install-packages.md
      - recipes/dev-server.md
      - recipes/hide-secrets.md
      - recipes/review-every-edit.md
      - recipes/allow-domains.md
      - recipes/several-folders.md
      - recipes/ci.md
      - recipes/team.md
  - troubleshooting:
      - errors.md
      - platforms.md
      - upgrading.md
      - versions.md
      - docs-differences.md
  - reference:
      - reference/settings.md
      - reference/findings.md
      - reference/command-line.md
      - reference/programs.md
      - reference/glossary.md
      - reference/verification.md
