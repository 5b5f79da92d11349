/* Finished pictures, and the formats that need no other program. */
#ifndef RG_RENDER_IMAGE_H
#define RG_RENDER_IMAGE_H

#include "io/output.h"

#include <stdint.h>

/* sRGB, in rows from the top. */
typedef struct {
    size_t width, height;
    uint8_t (*pixels)[3];
} rg_image;

bool rg_image_init(rg_image *image, size_t width, size_t height, rg_error *err);
void rg_image_free(rg_image *image);

typedef struct {
    const char *key, *text; /* the text in UTF-8 */
} rg_note;

/* `notes` ends with one that has no key. */
bool rg_image_write_png(const rg_image *image, const rg_note *notes, rg_output *output,
                        rg_error *err);

/* A YUV4MPEG2 stream is a header and then its frames: 4:2:0, with BT.601's matrix and range. */
bool rg_y4m_write_header(size_t width, size_t height, double fps, rg_output *output, rg_error *err);
bool rg_y4m_write_frame(const rg_image *image, rg_output *output, rg_error *err);

#endif
