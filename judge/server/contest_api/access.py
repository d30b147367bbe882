"""The `access` endpoint: what a client may do, and which properties it will be given."""

from judge.contest.settings import ContestSettings
from judge.contest.visibility import Viewer, is_jury
from judge.server.contest_api.objects import Json

_PROPERTIES = {
    "contest": "id shortname name formal_name start_time duration scoreboard_freeze_duration "
    "scoreboard_thaw_time scoreboard_type",
    "judgement-types": "id name penalty solved",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal time_limit test_data_count",
    "groups": "id name",
    "organizations": "id name",
    "persons": "id name",
    "teams": "id label name group_ids hidden",
    "accounts": "id username name type team_id",
    "state": "started frozen ended thawed finalized end_of_updates",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files",
    "judgements": "id submission_id judgement_type_id start_time start_contest_time end_time "
    "end_contest_time",
    "clarifications": "id from_team_id to_team_id reply_to_id problem_id text time contest_time",
    "awards": "id citation team_ids",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data",
}
_PROPERTIES_OF_RUNS = "id judgement_id ordinal judgement_type_id time contest_time run_time"
_TEAM_CAPABILITIES = ["team_submit", "team_clar"]
_JURY_CAPABILITIES = ["contest_start", "contest_thaw", "proxy_submit", "proxy_clar"]
_JURY_CAPABILITIES += ["admin_submit", "admin_clar"]


def access_of(viewer: Viewer, settings: ContestSettings) -> Json:
    properties = {kind: names.split() for kind, names in _PROPERTIES.items()}
    if settings.is_scored:
        properties["problems"].append("max_score")
        properties["judgements"].append("score")
    else:
        properties["contest"].append("penalty_time")
    capabilities = _TEAM_CAPABILITIES if viewer else []
    if is_jury(viewer):
        capabilities = _JURY_CAPABILITIES
        properties["judgements"].append("max_run_time")
        properties["runs"] = _PROPERTIES_OF_RUNS.split()
    endpoints = [{"type": kind, "properties": names} for kind, names in properties.items()]
    return {"capabilities": capabilities, "endpoints": endpoints}
