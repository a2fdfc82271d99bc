#include "doors/routes.h"

#include "operations/autonomy.h"
#include "operations/changes.h"
#include "operations/health.h"

const struct route routes[] = {
    { "GET", "/v1/changes/{change_id}", &op_get_change },
    { "GET", "/v1/changes", &op_list_changes },
    { "POST", "/v1/changes", &op_file_change },
    { "PUT", "/v1/changes/{change_id}/draft", &op_revise_change },
    { "POST", "/v1/changes/{change_id}/actions", &op_act_on_change },
    { "POST", "/v1/changes/{change_id}/act", &op_act_on_change },
    { "POST", "/v1/actions", &op_act_on_change },
    { "GET", "/v1/changes/{change_id}/versions", &op_list_versions },
    { "GET", "/v1/changes/{change_id}/receipt", &op_get_receipt },
    { "POST", "/v1/changes/{change_id}/checks", &op_record_check },
    { "GET", "/v1/inbox", &op_list_inbox },
    { "POST", "/v1/inbox/{change_id}/shipped", &op_mark_shipped },
    { "GET", "/v1/events", &op_list_events },

    { "GET", "/v1/autonomy", &op_list_levels },
    { "PUT", "/v1/autonomy/{lane}", &op_set_level },
    { "GET", "/v1/workspace", &op_get_workspace },
    { "PATCH", "/v1/workspace", &op_update_workspace },

    { "GET", "/healthz", &op_health },
    { 0 },
};
