#ifndef SLIPWAY_BASE_LOG_H
#define SLIPWAY_BASE_LOG_H

/* Writes one line to standard error in one call. Control characters cannot break the line. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, to standard output. */
void print_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
