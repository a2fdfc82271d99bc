#include "doors/routes.h"

#include "delivery/connections.h"
#include "delivery/pages.h"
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

    { "GET", "/v1/pages", &op_read_page },
    { "GET", "/v1/connections", &op_list_connections },
    { "POST", "/v1/connections", &op_add_connection },
    { "GET", "/v1/connections/{connection_id}", &op_get_connection },
    { "PATCH", "/v1/connections/{connection_id}", &op_update_connection },
    { "DELETE", "/v1/connections/{connection_id}", &op_delete_connection },
    { "POST", "/v1/connections/{connection_id}/check", &op_check_connection },

    { "GET", "/healthz", &op_health },
    { 0 },
};
