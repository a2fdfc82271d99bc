/* Managing a workspace's keys. */
#ifndef SLIPWAY_OPERATIONS_KEYS_H
#define SLIPWAY_OPERATIONS_KEYS_H

#include "operations/operation.h"

extern const struct operation op_keys_list, op_keys_add, op_keys_get, op_keys_change,
    op_keys_remove;

#endif
