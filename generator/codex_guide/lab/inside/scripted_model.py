"""Stand in for the model behind Codex, and make the tool calls that a job asks for."""

import json
import time

from .calls import tool_call, web_search_offered
from .job import IMAGE_SEEN, MODEL_PORT, PROMPT, RATIONALE, Job, JobReport, Json, note_prompt
from .servers import Handler, Server
from .steps import StepQueue


class _ModelHandler(Handler):
    server: "ScriptedModel"

    def reply(self, body: bytes) -> tuple[int, dict[str, str], bytes]:
        content_type, content = self.server.reply(body)
        return 200, {"Content-Type": content_type}, content.encode()


class ScriptedModel(Server):
    """Makes each tool call, notes what it returned, and plays the automatic reviewer."""

    def __init__(self, job: Job, report: JobReport, steps: StepQueue) -> None:
        self.job = job
        self.steps = steps
        self.report = report
        super().__init__(("", MODEL_PORT), _ModelHandler)

    def reply(self, body: bytes) -> tuple[str, str]:
        """Return the content type and the content."""
        if not body:
            return "application/json", '{"models": []}'
        events: list[Json] = [
            {"type": "response.created", "response": {"id": "scripted"}},
            {"type": "response.output_item.done", "item": self._next_item(json.loads(body))},
            {"type": "response.completed", "response": {"id": "scripted"}},
        ]
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return "text/event-stream", stream

    def _next_item(self, request: Json) -> Json:
        """Return the model's answer to one request from Codex: a message or a tool call."""
        wanted_format = json.dumps(request.get("text"))
        is_for_the_reviewer = "risk_level" in wanted_format
        if is_for_the_reviewer:
            return self._review()
        for item in request["input"]:
            if item.get("call_id") == self.steps.call_id and "output" in item:
                self.report.setdefault("seconds", time.monotonic() - self.report["called"])
                # This records the call's output, and moves the queue on to any next step.
                has_next_step = self.steps.goes_on_after(_output_text(item["output"]))
                if not has_next_step:
                    return _message("Done.")
        # Codex also asks for other things, such as a title for the session.
        if "json_schema" in wanted_format or PROMPT not in json.dumps(request["input"]):
            return _message("Nothing to add.")
        return self._act(request)

    def _act(self, request: Json) -> Json:
        op = self.job["action"]["op"]
        if op in ("start", "search"):
            self.report["output"] = web_search_offered(request) if op == "search" else ""
            return _message("Done.")
        call = tool_call(self.job)
        # The tools of these three actions are called even if Codex does not offer them. Its
        # answer to the call then shows whether it has the tool.
        is_optional = op in ("view", "request", "call")
        if not is_optional and f'"name": "{call["name"]}"' not in json.dumps(request):
            self.report["unsupported"] = f"Codex does not offer the model `{call['name']}`"
            return _message("Done.")
        self.report["called"] = time.monotonic()
        return {"call_id": self.steps.call_id, **call}

    def _review(self) -> Json:
        note_prompt("auto_review", "", self.report)
        assessment = {
            "outcome": "allow" if self.job["accept"] else "deny",
            "risk_level": "low" if self.job["accept"] else "high",
            "user_authorization": "unknown",
            "rationale": RATIONALE,
        }
        return _message(json.dumps(assessment))


def _message(text: str) -> Json:
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "role": "assistant", "id": "scripted", "content": content}


def _output_text(output: str | list[Json]) -> str:
    if isinstance(output, str):
        return output
    return "".join(IMAGE_SEEN if "image_url" in part else part.get("text", "") for part in output)
