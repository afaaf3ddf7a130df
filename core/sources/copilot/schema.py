"""The shape of an event in Copilot's log, and the types of event that Hangar passes over."""

from __future__ import annotations

from typing import Any

from msgspec import Raw, Struct


class Result(Struct, rename="camel", gc=False):
    """What a tool returned, or how the user answered a request for permission."""

    content: Any = None
    detailed_content: Raw = Raw()
    """Undecoded, since it repeats the content unless it is an edit's diff."""
    kind: Any = None
    feedback: Any = None


class UsageRecord(Struct, rename="camel", gc=False):
    """What one model call cost."""

    model: Any = None
    input_tokens: Any = None
    output_tokens: Any = None
    copilot_usage: Any = None
    ai_credits_status: Any = None
    accounting: Any = None


_Malformed = str | float | bool | list[Any] | None
"""Accepted in place of an object, so that one field of the wrong type costs only that field."""


class Data(Struct, rename="camel", gc=False):
    """The fields that matter, of every event type. The decoder skips the rest unread."""

    tool_call_id: Any = None
    tool_name: Any = None
    arguments: Any = None
    success: Any = None
    result: Result | _Malformed = None
    content: Any = None
    tool_requests: Any = None
    reasoning_text: Any = None
    model: Any = None
    usage: UsageRecord | _Malformed = None
    source: Any = None
    attachments: Any = None
    selected_model: Any = None
    new_model: Any = None
    start_time: Any = None
    session_id: Any = None
    context: Any = None
    cwd: Any = None
    parent_tool_call_id: Any = None
    error: Any = None
    message: Any = None
    shell_execution: Any = None
    file_edits: Any = None
    kind: Any = None
    actor: Any = None
    response: Raw = Raw()
    """Undecoded, since `model.*` events have a whole reply of the model under this name."""
    info_type: Any = None
    summary: Any = None
    summary_content: Any = None
    tool_usage: UsageRecord | _Malformed = None
    model_metrics: Any = None
    total_nano_aiu: Any = None
    events_file_size_bytes: Any = None
    accounting_snapshot: Raw = Raw()
    legacy_session: Any = None


class Event(Struct, rename="camel", gc=False):
    type: str
    data: Data
    timestamp: Any = None
    agent_id: Any = None

    @property
    def is_subagents(self) -> bool:
        return bool(self.agent_id or self.data.parent_tool_call_id)


# The types in the schema of 1.0.102 that have no handler. They are settings, progress and
# bookkeeping, or they repeat what another event says.
_PASSED_OVER = {
    "assistant.": "turn_start turn_end fusion_phase_completed fusion_phase_failed",
    "external_tool.": "requested",
    "hook.": "start end",
    "mcp.": "oauth_recovery_completed",
    "permission.": "requested carriedForward messageAuthorization messageAuthorizationRead"
    " messageAuthorizationDegraded assentDetected contextualAuthorization",
    "session.": "auto_mode_resolved autopilot_objective_changed binary_asset canvas.recorded"
    " canvas.removed compaction_start completion_receipt context_cleared fusion_change_checkpoint"
    " fusion_commit_started fusion_completed fusion_handoff fusion_resolved fusion_route_failed"
    " mode_changed mode_notice_delivered model_deselected permission_recovery permissions_changed"
    " plan_changed remote_steerable_changed request_body_compression_disabled schedule_cancelled"
    " schedule_created schedule_rearmed session_limits_changed truncation usage_checkpoint"
    " warning workspace_file_changed",
    "skill.": "invoked invoked_ref context_delivered context_delivered_ref",
    "subagent.": "completed configured selected deselected",
    "system.": "message",
    "tool_search.": "activated",
}
# The types that the schema marks as never written. Other programs that use it may write them.
_EPHEMERAL = {
    "": "agent.interrupted capabilities.changed commands.changed external_tool.completed"
    " hook.progress mcp_app.tool_call_complete pending_messages.modified prompt_cache_break"
    " sandbox.decision ui.ephemeral_query",
    "assistant.": "fusion_phase_activity fusion_phase_started idle intent message_delta"
    " message_start reasoning_delta server_tool_progress streaming_delta tool_call_delta"
    " turn_retry usage",
    "auto_mode_switch.": "requested completed",
    "command.": "queued execute completed",
    "elicitation.": "requested completed",
    "exit_plan_mode.": "requested completed",
    "mcp.": "headers_refresh_completed headers_refresh_required oauth_completed oauth_required"
    " prompts.list_changed resources.list_changed tools.list_changed",
    "sampling.": "requested completed",
    "session.": "auto_tier_recommendation auto_tier_switch_failed autopilot_stopped"
    " background_tasks_changed canvas.closed canvas.opened canvas.registry_changed"
    " canvas.unavailable custom_agents_updated custom_notification extensions.attachments_pushed"
    " extensions_loaded fusion_route_started idle indexed_search managed_plugin_progress"
    " managed_settings_enforced managed_settings_resolved mcp_server_needs_reconnect"
    " mcp_server_removed mcp_server_status_changed mcp_server_tools_loaded mcp_servers_loaded"
    " memory_changed quota_observation skills_loaded snapshot_rewind title_changed todos_changed"
    " tools_updated usage_info",
    "session_limits_exhausted.": "requested completed",
    "tool.": "execution_partial_result execution_progress shell_output",
    "user_input.": "requested completed",
    "workflow.": "run_settled run_started run_updated",
}
_IGNORED = frozenset(
    family + name
    for family, names in (*_PASSED_OVER.items(), *_EPHEMERAL.items())
    for name in names.split()
)


def is_ignored(event_type: str) -> bool:
    """Whether a type is known to hold nothing new. `model.*` events copy the conversation."""
    return event_type in _IGNORED or event_type.startswith("model.")
