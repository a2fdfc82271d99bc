#include "model/webhook.h"

#include "base/strings.h"

#include <string.h>

#define SECRET_PREFIX "whsec_"

enum {
    SHORTEST_KEY = 24,
    NEW_KEY_SIZE = 32,
    LONGEST_KEY = 64,
};

const char *const webhook_status_names[] = { "pending", "delivered", "failed", NULL };

const char *webhook_new_secret(struct arena *arena)
{
    return arena_format(arena, SECRET_PREFIX "%s",
                        base64_encode(arena, crypto_random_bytes(arena, NEW_KEY_SIZE)));
}

bool webhook_key(struct arena *arena, const char *secret, struct bytes *key)
{
    return string_starts_with(secret, SECRET_PREFIX) &&
           base64_decode(arena, secret + strlen(SECRET_PREFIX), key) &&
           key->length >= SHORTEST_KEY && key->length <= LONGEST_KEY;
}
