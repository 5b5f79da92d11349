/* Confines GDAL to local files. Checking the path is not enough: a label, a mosaic or a file that
 * lies beside the map may name anything that GDAL can open. */
#include "dem/gdal_private.h"

#include "io/output.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CACHE_BYTES = 64 << 20, MAX_PREFIXES = 64, PREFIX_SIZE = 64 };

/* PNG and JPEG are here so that a picture is told from a map. ENVI is not: it takes a file that is
 * cut off for one that is padded with zeros. */
static const char *const drivers[] = {"GTiff",   "PDS",  "PDS4", "ISIS2", "ISIS3", "VICAR",
                                      "AAIGrid", "EHdr", "PNG",  "JPEG",  NULL};

static void *refuse_open(void *user, const char *path, const char *mode)
{
    (void)user, (void)path, (void)mode;
    errno = EACCES;
    return NULL;
}

static int refuse_stat(void *user, const char *path, VSIStatBufL *status, int flags)
{
    (void)user, (void)path, (void)status, (void)flags;
    errno = EACCES;
    return -1;
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write,
                                   void *write_user, void *user)
{
    (void)url, (void)options, (void)progress, (void)progress_user, (void)write, (void)write_user,
        (void)user;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    return result;
}

/* All but the one in memory, which maps are written through. */
static void shut_file_systems(void)
{
    static char kept[MAX_PREFIXES][PREFIX_SIZE]; /* GDAL does not copy them */
    char **prefixes = VSIGetFileSystemsPrefixes();
    /* This other spelling is not always listed. */
    prefixes = CSLInsertString(prefixes, 0, "/vsicurl?");
    VSIFilesystemPluginCallbacksStruct *refusals = VSIAllocFilesystemPluginCallbacksStruct();
    refusals->open = refuse_open;
    refusals->stat = refuse_stat;
    for (size_t i = 0; i < MAX_PREFIXES && prefixes[i]; i++) {
        snprintf(kept[i], PREFIX_SIZE, "%s", prefixes[i]);
        if (strcmp(kept[i], "/vsimem/") != 0)
            VSIInstallPluginHandler(kept[i], refusals);
    }
    VSIFreeFilesystemPluginCallbacksStruct(refusals);
    CSLDestroy(prefixes);
}

static void confine(void)
{
    GDALAllRegister();
    for (int i = GDALGetDriverCount(); i-- > 0;) {
        GDALDriverH driver = GDALGetDriver(i);
        if (CSLFindString((CSLConstList)drivers, GDALGetDriverShortName(driver)) < 0) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
    shut_file_systems();
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    OSRSetPROJEnableNetwork(false);

    GDALSetCacheMax(CACHE_BYTES);
    CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
    /* Without these two, what is missing from a file that is cut off is made up. */
    CPLSetConfigOption("GDAL_ONE_BIG_READ", "NO");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
}

void rg_gdal_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    pthread_once(&once, confine);
    CPLErrorReset();
}

void rg_gdal_leave(void)
{
    CPLPopErrorHandler();
}

bool rg_gdal_fail(const char *what, rg_error *err)
{
    const char *reason = CPLGetLastErrorMsg();
    return *reason ? rg_fail(err, "%s (GDAL: %.400s)", what, reason) : rg_fail(err, "%s", what);
}

static bool spool(rg_input *input, char path[RG_PATH_SIZE], rg_error *err)
{
    int descriptor = rg_scratch_open(path, err);
    if (descriptor < 0)
        return false;
    char block[1 << 16];
    bool ok = true;
    for (size_t got = sizeof block; ok && got == sizeof block;)
        ok = rg_input_read(input, block, sizeof block, &got, err) &&
             (write(descriptor, block, got) == (ssize_t)got ||
              rg_fail(err, "cannot copy it to %s: is the disk full?", path));
    close(descriptor);
    if (!ok)
        unlink(path);
    return ok;
}

GDALDatasetH rg_gdal_open(rg_input *input, rg_error *err)
{
    char scratch[RG_PATH_SIZE], path[RG_PATH_SIZE + 2];
    if (!input->path && !spool(input, scratch, err))
        return NULL;
    /* With a folder in front, no name is taken for a driver's prefix or for a description. */
    const char *given = input->path ? input->path : scratch;
    snprintf(path, sizeof path, "%s%s", *given == '/' ? "" : "./", given);
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_RASTER, drivers, NULL, NULL);
    if (!dataset && (rg_input_is_raster(input) || CPLGetLastErrorType() >= CE_Failure))
        rg_gdal_fail("is cut off or damaged, or lacks the file that its label names", err);
    else if (!dataset)
        rg_fail(err, "is no elevation model that can be read: those are GeoTIFF, PDS, ISIS, VICAR, "
                     "ESRI grids and grey PNG");
    /* Some drivers look for the georeference only when asked. */
    if (dataset && !input->path)
        GDALGetSpatialRef(dataset);
    if (!input->path)
        unlink(scratch);
    return dataset;
}
