/* The commands for looking after an installation. */
#ifndef SLIPWAY_COMPANION_UPKEEP_H
#define SLIPWAY_COMPANION_UPKEEP_H

#include "base/json.h"

bool command_doctor(struct ctx *cx, struct json *input);
bool command_export(struct ctx *cx, struct json *input);
bool command_import(struct ctx *cx, struct json *input);
bool command_restored(struct ctx *cx, struct json *input);

#endif
