"""The page's requests. Each is JSON text in, JSON text out."""

import json
from typing import Any

from codex_guide.claims.platforms import OTHER_PLATFORMS
from codex_guide.model import CODEX_RELEASE
from codex_guide.model.verdict import NoVerdictError
from codex_guide.playground.engine.other_platform import sheet_on
from codex_guide.playground.engine.page_wording import page_wording
from codex_guide.playground.engine.share import links
from codex_guide.playground.engine.sheet import InputError, SetupForm, parse_sheet, sheet_data
from codex_guide.playground.engine.trust import with_trust
from codex_guide.playground.engine.view import view_of


class Worker:
    def __init__(self, language: str, messages: str) -> None:
        self._t = page_wording(language, json.loads(messages))

    def handle(self, request: str) -> str:
        """Answer one request. If the input is at fault, the reply has `error`, for the reader."""
        try:
            return json.dumps(self._reply(json.loads(request)))
        except InputError as error:
            message = self._t(f"playground.error.{error.code}", **error.params)
        except NoVerdictError as error:
            # A name or a path past the model's limits, outside any one verdict.
            message = self._t.reason(error.reason)
        return json.dumps({"error": str(message)})

    def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["op"] == "build":
            # The playground's own page need not wait for this import.
            from codex_guide.playground.engine.builder import Order, build

            return build(Order(**request["order"]), self._t)
        if request["op"] == "open":
            sheet = links.decode(request["fragment"])
            if request.get("platform") in OTHER_PLATFORMS:
                sheet = sheet_on(request["platform"], sheet)
            setups, offered = (tuple(map(self._named, s)) for s in (sheet.setups, sheet.offered))
            return sheet_data(sheet._replace(setups=setups, offered=offered))
        sheet = parse_sheet(request["sheet"])
        if request["op"] == "share":
            # The first verdict need not wait for this import.
            from codex_guide.playground.engine.share.sharing import share

            fragment, preview = share(sheet, set(request.get("ticked", ())), self._t)
            return {"fragment": fragment, "preview": preview}
        if request["op"] == "trust":
            return {"config": with_trust(sheet.setups[request["active"]], request["level"])}
        return view_of(
            sheet, request["active"], self._t, request.get("release") or CODEX_RELEASE
        )._asdict()

    def _named(self, setup: SetupForm) -> SetupForm:
        """Translate a setup's name if it is a label, as in the guide's links for every language."""
        is_label = setup.name.startswith("label.") and setup.name in self._t.messages
        name = self._t.messages[setup.name].replace("`", "") if is_label else setup.name
        return setup._replace(name=name)
