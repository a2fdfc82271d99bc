#include "doors/routes.h"

#include "delivery/connections.h"
#include "delivery/pages.h"
#include "operations/autonomy.h"
#include "operations/changes.h"
#include "operations/health.h"
#include "operations/keys.h"
#include "operations/passwords.h"
#include "operations/people.h"
#include "operations/sections.h"
#include "operations/set_decisions.h"
#include "operations/sign_in.h"
#include "operations/workspace_add.h"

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
    { "GET", "/v1/changes/{change_id}/diff", &op_get_diff },
    { "GET", "/v1/changes/{change_id}/paste-pack", &op_get_paste_pack },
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

    { "POST", "/v1/sign-in", &op_sign_in },
    { "POST", "/v1/sign-out", &op_sign_out },
    { "GET", "/v1/me", &op_me },
    { "POST", "/v1/me/password", &op_change_password },
    { "POST", "/v1/passwords", &op_set_password },
    { "POST", "/v1/workspaces", &op_add_workspace },
    { "GET", "/v1/people", &op_list_people },
    { "POST", "/v1/people", &op_invite_person },
    { "GET", "/v1/people/{person_id}", &op_get_person },
    { "PATCH", "/v1/people/{person_id}", &op_update_person },
    { "DELETE", "/v1/people/{person_id}", &op_remove_person },
    { "GET", "/v1/keys", &op_list_keys },
    { "POST", "/v1/keys", &op_add_key },
    { "GET", "/v1/keys/{key_id}", &op_get_key },
    { "PATCH", "/v1/keys/{key_id}", &op_update_key },
    { "DELETE", "/v1/keys/{key_id}", &op_remove_key },

    { "GET", "/healthz", &op_health },
    { 0 },
};
