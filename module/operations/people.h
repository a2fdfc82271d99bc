/* Managing who belongs to a workspace. */
#ifndef SLIPWAY_OPERATIONS_PEOPLE_H
#define SLIPWAY_OPERATIONS_PEOPLE_H

#include "operations/operation.h"

extern const struct operation op_people_list, op_people_invite, op_people_get, op_people_change,
    op_people_remove;

/* For the operator only: a member with a password, and no invitation. */
extern const struct operation op_people_add;

#endif
