#include "render/image.h"

#include "base/memory.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { FPS_DENOMINATOR = 1000 };

bool rg_image_init(rg_image *image, size_t width, size_t height, rg_error *err)
{
    *image = (rg_image){width, height, rg_alloc(width * height, sizeof *image->pixels, err)};
    return image->pixels;
}

void rg_image_free(rg_image *image)
{
    free(image->pixels);
    *image = (rg_image){0};
}

static void on_png_error(png_structp png, const char *message)
{
    rg_fail(png_get_error_ptr(png), "cannot make a PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (!rg_output_write(png_get_io_ptr(png), bytes, size, png_get_error_ptr(png)))
        png_longjmp(png, 1);
}

static void on_png_flush(png_structp png)
{
    (void)png;
}

static bool encode_png(png_structp png, png_infop info, const rg_image *image, const rg_note *notes)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    for (const rg_note *note = notes; note->key; note++) {
        png_text text = {.compression = PNG_ITXT_COMPRESSION_NONE,
                         .key = (char *)note->key,
                         .text = (char *)note->text};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
    for (size_t row = 0; row < image->height; row++)
        png_write_row(png, image->pixels[row * image->width]);
    png_write_end(png, NULL);
    return true;
}

bool rg_image_write_png(const rg_image *image, const rg_note *notes, rg_output *output,
                        rg_error *err)
{
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, err, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        png_set_write_fn(png, output, on_png_bytes, on_png_flush);
    bool ok = info ? encode_png(png, info, image, notes) : rg_fail(err, "out of memory");
    png_destroy_write_struct(&png, &info);
    return ok;
}

bool rg_y4m_write_header(size_t width, size_t height, double fps, rg_output *output, rg_error *err)
{
    long scale = fps == floor(fps) ? 1 : FPS_DENOMINATOR;
    char header[128];
    int size = snprintf(header, sizeof header,
                        "YUV4MPEG2 W%zu H%zu F%ld:%ld Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                        width, height, lround(fps * (double)scale), scale);
    return rg_output_write(output, header, (size_t)size, err);
}

/* One row of the matrix, whose last term is the offset, on the mean of `step` by `step` pixels. */
static uint8_t component(const rg_image *image, size_t x, size_t y, size_t step,
                         const double row[4])
{
    double sum = 0;
    unsigned count = 0;
    for (size_t j = y; j < y + step && j < image->height; j++)
        for (size_t i = x; i < x + step && i < image->width; i++, count++) {
            const uint8_t *rgb = image->pixels[j * image->width + i];
            sum += row[0] * rgb[0] + row[1] * rgb[1] + row[2] * rgb[2];
        }
    return (uint8_t)lround(row[3] + sum / (count * UINT8_MAX));
}

bool rg_y4m_write_frame(const rg_image *image, rg_output *output, rg_error *err)
{
    static const char mark[] = "FRAME\n";
    static const double bt601[3][4] = {
        {65.481, 128.553, 24.966, 16}, {-37.797, -74.203, 112, 128}, {112, -93.786, -18.214, 128}};
    uint8_t *line = rg_alloc(image->width, 1, err);
    bool ok = line && rg_output_write(output, mark, sizeof mark - 1, err);
    for (size_t plane = 0, step = 1; plane < 3; plane++, step = 2)
        for (size_t y = 0; ok && y < image->height; y += step) {
            size_t count = 0;
            for (size_t x = 0; x < image->width; x += step)
                line[count++] = component(image, x, y, step, bt601[plane]);
            ok = rg_output_write(output, line, count, err);
        }
    free(line);
    return ok;
}
