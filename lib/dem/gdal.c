/* Confines GDAL to local files. Checking the path is not enough: a label, a mosaic or a file that
 * lies beside the map may name anything that GDAL can open. */
#include "dem/gdal_private.h"

#include "base/memory.h"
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

enum { CACHE_BYTES = 64 << 20, MAX_PIPED_MB = 1024, MAX_PREFIXES = 64, PREFIX_SIZE = 64 };

/* JPEG is here so that a picture is told from a map. */
static const char *const drivers[] = {"GTiff", "PDS",         "PDS4",    "ISIS2", "ISIS3",
                                      "VICAR", "JP2OpenJPEG", "AAIGrid", "EHdr",  "ENVI",
                                      "HFA",   "PNG",         "JPEG",    NULL};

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

/* Into a file with no name, which a kill cannot leave behind. Returns its descriptor, or -1. */
static int spool(rg_input *input, rg_error *err)
{
    char path[RG_PATH_SIZE], block[1 << 16];
    int descriptor = rg_scratch_open(path, err);
    if (descriptor < 0)
        return -1;
    unlink(path);
    bool ok = rg_input_is_raster(input) ||
              rg_fail(err, "is no elevation model that can be read from a pipe; name its file");
    for (size_t got = sizeof block, total = 0; ok && got == sizeof block;)
        ok = rg_input_read(input, block, sizeof block, &got, err) &&
             ((total += got) <= (size_t)MAX_PIPED_MB << 20 ||
              rg_fail(err, "is past the limit of %d MB for a pipe; name its file", MAX_PIPED_MB)) &&
             (write(descriptor, block, got) == (ssize_t)got ||
              rg_fail(err, "cannot copy it to %s: is the disk full?", path));
    if (ok)
        return descriptor;
    close(descriptor);
    return -1;
}

static GDALDatasetH open_raster(const char *path)
{
    return GDALOpenEx(path, GDAL_OF_RASTER, drivers, NULL, NULL);
}

static bool is_made_of(GDALDatasetH dataset, const char *path)
{
    char **files = GDALGetFileList(dataset);
    bool found = CSLFindString((CSLConstList)files, path) >= 0;
    CSLDestroy(files);
    return found;
}

/* Archives keep bare numbers in one file and their label beside it, and users name either. */
static GDALDatasetH open_by_label(const char *path)
{
    static const char *const extensions[] = {"lbl", "LBL", "xml", "XML"};
    for (size_t i = 0; i < RG_COUNT(extensions); i++) {
        char label[RG_PATH_SIZE];
        snprintf(label, sizeof label, "%s", CPLResetExtension(path, extensions[i]));
        GDALDatasetH dataset = open_raster(label);
        if (dataset && is_made_of(dataset, path))
            return dataset;
        if (dataset)
            GDALClose(dataset);
    }
    return NULL;
}

/* GDAL takes an ENVI file that is cut off for one that is padded with zeros. */
static bool is_whole(GDALDatasetH dataset, const char *path)
{
    int bands = GDALGetRasterCount(dataset);
    if (bands == 0 || strcmp(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "ENVI") != 0)
        return true;
    const char *skipped = GDALGetMetadataItem(dataset, "header_offset", "ENVI");
    double bytes = (double)GDALGetRasterXSize(dataset) * GDALGetRasterYSize(dataset) * bands *
                   GDALGetDataTypeSizeBytes(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)));
    VSIStatBufL file;
    return VSIStatL(path, &file) == 0 &&
           (double)file.st_size >= bytes + (skipped ? CPLAtof(skipped) : 0);
}

static GDALDatasetH open_map(const rg_input *input, const char *path, rg_error *err)
{
    GDALDatasetH dataset = open_raster(path);
    if (!dataset && (rg_input_is_raster(input) || CPLGetLastErrorType() >= CE_Failure)) {
        rg_gdal_fail("is cut off or damaged, or lacks the file that its label names", err);
        return NULL;
    }
    if (!dataset && !(dataset = open_by_label(path))) {
        rg_fail(err,
                "is no elevation model that can be read: those are GeoTIFF, PDS, ISIS, VICAR, "
                "JPEG 2000, ESRI, ENVI, Erdas and grey PNG, and gdal_translate converts others");
        return NULL;
    }
    if (is_whole(dataset, path))
        return dataset;
    GDALClose(dataset);
    rg_fail(err, "is cut off or damaged: it is shorter than its header says");
    return NULL;
}

GDALDatasetH rg_gdal_open(rg_input *input, rg_error *err)
{
    char path[RG_PATH_SIZE + 2];
    if (input->path) {
        /* With a folder in front, no name is taken for a driver's prefix or for a description. */
        snprintf(path, sizeof path, "%s%s", *input->path == '/' ? "" : "./", input->path);
        return open_map(input, path, err);
    }
    int copy = spool(input, err);
    if (copy < 0)
        return NULL;
    snprintf(path, sizeof path, "/dev/fd/%d", copy);
    GDALDatasetH dataset = open_map(input, path, err);
    /* Some drivers look for the georeference only when asked. */
    if (dataset)
        GDALGetSpatialRef(dataset);
    close(copy);
    return dataset;
}
