#ifndef RG_DEM_GDAL_PRIVATE_H
#define RG_DEM_GDAL_PRIVATE_H

#include "dem/dem.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/* Around every use of GDAL: confines it to local files, and keeps its messages off stderr. */
void rg_gdal_enter(void);
void rg_gdal_leave(void);

/* Fails with `what`, and GDAL's last message. */
bool rg_gdal_fail(const char *what, rg_error *err);

/* For reading, by way of a scratch file if it is a pipe. */
GDALDatasetH rg_gdal_open(rg_input *input, rg_error *err);

/* A block of a file's pixels, and where it lies. */
typedef struct {
    const char *name;
    const rg_context *context;
    GDALDatasetH dataset;
    rg_pixels block;
    double affine[6];         /* GDAL's: from a column and row of the block, to the map */
    OGRSpatialReferenceH crs; /* with x east; NULL if unknown */
    rg_heights pixels;        /* on a grid with its north-west corner at 0,0 and cells of 1 */
} rg_raster;

/* Of a place in the block, in pixels from its first corner. */
static inline rg_place rg_raster_place(const rg_raster *raster, double column, double row)
{
    const double *a = raster->affine;
    return (rg_place){a[0] + a[1] * column + a[2] * row, a[3] + a[4] * column + a[5] * row, 0};
}

/* Puts its pixels on a north-up grid in metres. It may take them over. */
bool rg_raster_project(rg_raster *raster, rg_projection projection, rg_heights *heights,
                       rg_error *err);

#endif
