#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the UTF-8 character at `c`, or 0 if it is not whole. */
static size_t character_size(const unsigned char *c)
{
    const size_t size = *c < 0x80                ? 1
                        : *c < 0xc2 || *c > 0xf4 ? 0
                        : *c < 0xe0              ? 2
                        : *c < 0xf0              ? 3
                                                 : 4;
    for (size_t i = 1; i < size; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

void rg_message_tidy(char *message)
{
    for (unsigned char *c = (unsigned char *)message; *c; c += character_size(c))
        if (*c < ' ' || *c == 0x7f)
            *c = ' ';
        else if (!character_size(c))
            *c = '?';
}

rg_error *rg_error_set(rg_error *err, rg_error_kind kind, const char *format, ...)
{
    char message[sizeof err->message]; /* an argument may be the old message */
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    rg_message_tidy(message);
    memcpy(err->message, message, strlen(message) + 1);
    err->kind = kind;
    return err;
}

rg_error *rg_error_locate(rg_error *err, const char *format, ...)
{
    char place[sizeof err->message / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(place, sizeof place, format, args);
    va_end(args);
    return rg_error_set(err, err->kind, "%s: %s", place, err->message);
}
