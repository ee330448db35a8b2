"""What Codex is told about a thread and a turn: what it may do, and who answers."""

import os
import secrets
import tempfile
from pathlib import PurePath

from roost.agents.codex.catalog import Configuration
from roost.agents.codex.tool_servers import servers_for
from roost.agents.files import as_base64
from roost.agents.wording import with_files
from roost.host.json_lines import Message
from roost.model.agents import SessionSpec
from roost.model.chats import Access, Choice, Prompt

# Apps and plugins act outside the sandbox, and the other two let a command widen it.
_WAYS_OUT = ("apps", "plugins", "exec_permission_approvals", "request_permissions_tool")


def thread_settings(spec: SessionSpec, configuration: Configuration) -> Message:
    config: Message = {
        "tools.update_plan.enabled": True,
        "features.default_mode_request_user_input": True,
        "suppress_unstable_features_warning": True,  # about the line above, in every thread
        "mcp_servers": servers_for(spec, configuration.mcp_servers),
        **{f"shell_environment_policy.set.{name}": value for name, value in spec.marker.items()},
    }
    settings: Message = {"cwd": spec.folder, "approvalsReviewer": "user"}
    if spec.is_private:
        settings["ephemeral"] = True
        config |= {"memories.generate_memories": False, "memories.use_memories": False}
    if spec.access is Access.READ_ONLY:
        return {**settings, "approvalPolicy": "never", "config": config | _sealed()}
    if spec.is_worker:
        # Codex cannot be made to ask for a command that a rule allows. So commands only read, unless one
        # asks to leave the sandbox, and every patch asks.
        config["hooks.state"] = {key: {"enabled": False} for key in configuration.answering_hooks}
        return {**settings, "approvalPolicy": "on-request", "config": config | _sealed()}
    # Write access is given on the turn. Given here, it makes Codex record trust in the user's config.toml.
    return {**settings, "approvalPolicy": "untrusted", "sandbox": "read-only", "config": config}


def _sealed() -> Message:
    """A read-only sandbox that no rule gets a command out of: Codex keeps one that hides a file."""
    profile = f"roost-{secrets.token_hex(4)}"  # a project's file could add to a name that it knew
    return {
        f"permissions.{profile}": {"filesystem": {":root": "read", "/nonexistent/roost": "deny"}},
        "default_permissions": profile,
        **{f"features.{name}": False for name in _WAYS_OUT},
    }


def turn_settings(spec: SessionSpec, choice: Choice, defaults: Choice) -> Message:
    # The plain `model` and `effort` fields cannot be unset again, and this one can.
    chosen = {"model": choice.model or defaults.model, "reasoning_effort": choice.effort or defaults.effort}
    settings = {
        "summary": "auto",
        "collaborationMode": {"mode": choice.mode or defaults.mode, "settings": chosen},
    }
    return settings if spec.access is Access.READ_ONLY or spec.is_worker else settings | _writing(spec)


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
