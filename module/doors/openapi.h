/* The OpenAPI document, made from the routes, their operations' fields and their answers. */
#ifndef SLIPWAY_DOORS_OPENAPI_H
#define SLIPWAY_DOORS_OPENAPI_H

#include "operations/operation.h"

extern const struct operation op_get_openapi;

#endif
