#ifndef SLIPWAY_TEXT_FORMAT_H
#define SLIPWAY_TEXT_FORMAT_H

/* Stored as numbers: only append. */
enum text_format {
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_TEXT,
};

#endif
