"""What Codex is told about a thread and a turn: what it may do, and who answers."""

import os
import tempfile
from pathlib import PurePath

from roost.agents.files import as_base64
from roost.agents.wording import with_files
from roost.host.json_lines import Message
from roost.model.agents import SessionSpec, ToolServer
from roost.model.chats import Access, Choice, Prompt

# A command that one of the user's rules allows runs outside even the read-only sandbox, unless the
# profile denies reading something: Codex never drops a sandbox that hides a file.
_READ_ONLY_PROFILE = {
    "permissions.roost-read-only": {"filesystem": {":root": "read", "/nonexistent/roost": "deny"}},
    "default_permissions": "roost-read-only",
}


def thread_settings(spec: SessionSpec, mcp_servers: tuple[str, ...]) -> Message:
    config: Message = {
        "tools.update_plan.enabled": True,
        "features.default_mode_request_user_input": True,
        "suppress_unstable_features_warning": True,  # about the line above, in every thread
        **{f"shell_environment_policy.set.{name}": value for name, value in spec.marker.items()},
    }
    settings: Message = {"cwd": spec.folder, "approvalsReviewer": "user"}
    if spec.is_private:
        settings["ephemeral"] = True
        config |= {"memories.generate_memories": False, "memories.use_memories": False}
    if spec.access is Access.READ_ONLY:
        # These run outside the sandbox, and a tool that the user has approved for good never asks.
        config |= {"features.apps": False, "features.plugins": False}
        config["mcp_servers"] = {name: {"enabled": False} for name in mcp_servers}
        return {**settings, "approvalPolicy": "never", "config": config | _READ_ONLY_PROFILE}
    config |= {f"mcp_servers.{server.name}": _server(server) for server in spec.tool_servers}
    # Write access is given on the turn. Given here, it makes Codex record trust in the user's config.toml.
    return {**settings, "approvalPolicy": "untrusted", "sandbox": "read-only", "config": config}


def _server(server: ToolServer) -> Message:
    if server.url:
        return {"url": server.url}
    return {"command": server.command[0], "args": server.command[1:], "env": dict(server.environment)}


def turn_settings(spec: SessionSpec, choice: Choice, defaults: Choice) -> Message:
    # The plain `model` and `effort` fields cannot be unset again, and this one can.
    chosen = {"model": choice.model or defaults.model, "reasoning_effort": choice.effort or defaults.effort}
    settings = {
        "summary": "auto",
        "collaborationMode": {"mode": choice.mode or defaults.mode, "settings": chosen},
    }
    return settings if spec.access is Access.READ_ONLY else settings | _writing(spec)


def _writing(spec: SessionSpec) -> Message:
    if not spec.trusts_sandbox:
        return {"sandboxPolicy": {"type": "workspaceWrite"}, "approvalPolicy": "untrusted"}
    # Roost must not simply accept under `untrusted`: Codex runs an accepted command again outside the
    # sandbox if that denies it. The temporary folders are open in there, unless the checkouts are in one.
    temporary = ("/tmp", "/private/tmp", os.path.realpath(tempfile.gettempdir()))
    is_in_one = any(PurePath(spec.folder).is_relative_to(each) for each in temporary)
    sandbox = {"type": "workspaceWrite", "excludeSlashTmp": is_in_one, "excludeTmpdirEnvVar": is_in_one}
    return {"sandboxPolicy": sandbox, "approvalPolicy": "on-request"}


def user_input(prompt: Prompt) -> list[Message]:
    """This reads the images, so it runs off the loop. They go inline, since Codex may be in a container."""
    text = with_files(prompt.text, prompt.attachments)
    images = [
        {"type": "image", "url": f"data:{each.media_type};base64,{as_base64(each)}"}
        for each in prompt.attachments
        if each.is_image
    ]
    return [{"type": "text", "text": text}, *images] if text else images
