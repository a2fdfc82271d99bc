#include "base/buffer.h"

enum {
    SMALLEST_CAPACITY = 256
};

void buffer_grow(struct buffer *buffer, size_t more)
{
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : SMALLEST_CAPACITY;
    char *data;

    if (capacity <= buffer->length + more)
        capacity = buffer->length + more + 1;
    data = arena_bytes(buffer->arena, capacity);
    if (buffer->length > 0)
        memcpy(data, buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buffer_add_text(buffer, arena_vformat(buffer->arena, format, arguments));
    va_end(arguments);
}

char *buffer_text(struct buffer *buffer)
{
    *buffer_room(buffer, 0) = '\0';
    return buffer->data;
}
