"""The tool call that carries out a step."""

import json

from .job import COMMAND_LIMIT, JUSTIFICATION, JobStep, Json


def tool_call(step: JobStep) -> Json:
    action = step["action"]
    if step["patch"]:
        return {"type": "custom_tool_call", "name": "apply_patch", "input": step["patch"]}
    if action["via"] == "code":
        code = f"text((await tools.exec_command({json.dumps(_command(step))})).output)"
        return {"type": "custom_tool_call", "name": "exec", "input": code}
    match action["op"]:
        case "view":
            return _function("view_image", {"path": action["path"]})
        case "request":
            permissions = {"file_system": {"write": [action["path"]]}}
            arguments = {"reason": JUSTIFICATION, "permissions": permissions}
            return _function("request_permissions", arguments)
        case "call":
            server, _, tool = action["name"].partition(".")
            return _function(tool, {}) | {"namespace": f"mcp__{server}"}
    return _function("exec_command", _command(step))


def web_search_offered(request: Json) -> str:
    """Return the mode of the tool in a request to the model, or `disabled`."""
    for tool in request["tools"]:
        if tool["type"] == "web_search":
            if tool.get("indexed_web_access"):
                return "indexed"
            return "live" if tool["external_web_access"] else "cached"
    return "disabled"


def _command(step: JobStep) -> Json:
    arguments = {"cmd": step["script"], "login": False, "yield_time_ms": COMMAND_LIMIT * 1000}
    if step["action"]["escalate"]:
        arguments |= {"sandbox_permissions": "require_escalated", "justification": JUSTIFICATION}
    return arguments


def _function(name: str, arguments: Json) -> Json:
    return {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
