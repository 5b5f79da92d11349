#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_failed(const rg_output *output, rg_error *err)
{
    return rg_fail(err, "%s: cannot write: %s", output->name, strerror(errno));
}

/* The length of the target's folder with its slash; 0 for the current one. */
static int folder_length(const rg_output *output)
{
    const char *slash = strrchr(output->target, '/');
    return slash ? (int)(slash - output->target) + 1 : 0;
}

static void name_temporary(rg_output *output, int attempt)
{
    snprintf(output->temporary, sizeof output->temporary, "%.*s.regolith-%d-%d",
             folder_length(output), output->target, (int)getpid(), attempt);
}

/* A file with no name vanishes however the process ends. Where the system has no such files, a
 * kill leaves a hidden one beside the target. */
static int create_temporary(rg_output *output)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    char folder[sizeof output->temporary];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(output), output->target);
    if (access("/proc/self/fd", X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#endif
    for (int attempt = 0; descriptor < 0; attempt++) {
        name_temporary(output, attempt);
        descriptor = open(output->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST) {
            output->temporary[0] = '\0';
            break;
        }
    }
    return descriptor;
}

static bool open_replacement(rg_output *output, const struct stat *old, rg_error *err)
{
    if (old && access(output->name, W_OK) != 0)
        return write_failed(output, err);
    /* Through a symbolic link, replace the file and keep the link. */
    if (!old || !realpath(output->name, output->target))
        if (snprintf(output->target, RG_PATH_SIZE, "%s", output->name) >= RG_PATH_SIZE)
            return rg_fail(err, "%.80s...: cannot write: the name is too long", output->name);
    int descriptor = create_temporary(output);
    if (descriptor < 0)
        return write_failed(output, err);
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    output->seekable = true;
    output->file = fdopen(descriptor, "w+b");
    if (output->file)
        return true;
    write_failed(output, err);
    close(descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    return false;
}

bool rg_output_open(rg_output *output, const char *path, bool binary, rg_error *err)
{
    *output = (rg_output){.name = path};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        if (binary && isatty(STDOUT_FILENO))
            return rg_fail_usage(err, "binary output will not be sent to a terminal: pipe it to "
                                      "another tool, or give -o FILE");
        output->name = "stdout";
        output->file = stdout;
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists || S_ISREG(old.st_mode))
        return open_replacement(output, exists ? &old : NULL, err);
    output->file = fopen(path, "wbe");
    return output->file || write_failed(output, err);
}

bool rg_output_write(rg_output *output, const void *bytes, size_t size, rg_error *err)
{
    return size == 0 || fwrite(bytes, 1, size, output->file) == size || write_failed(output, err);
}

bool rg_output_copy(rg_output *output, int descriptor, rg_error *err)
{
    char block[1 << 16];
    for (off_t offset = 0;;) {
        ssize_t got = pread(descriptor, block, sizeof block, offset);
        if (got <= 0)
            return got == 0 || rg_fail(err, "cannot read a temporary file: %s", strerror(errno));
        if (!rg_output_write(output, block, (size_t)got, err))
            return false;
        offset += got;
    }
}

/* linkat() cannot replace a file, so a nameless one takes a temporary name before the rename. */
static bool give_name(rg_output *output)
{
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(output->file));
    for (int attempt = 0; !output->temporary[0]; attempt++) {
        name_temporary(output, attempt);
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0) {
            output->temporary[0] = '\0';
            if (errno != EEXIST)
                return false;
        }
    }
    return true;
}

bool rg_output_close(rg_output *output, bool ok, rg_error *err)
{
    if (!output->file)
        return false;
    if (ok && (fflush(output->file) != 0 || ferror(output->file)))
        ok = write_failed(output, err);
    if (ok && output->seekable && !give_name(output))
        ok = write_failed(output, err);
    if (output->file != stdout && fclose(output->file) != 0 && ok)
        ok = write_failed(output, err);
    output->file = NULL;
    if (ok && output->seekable && rename(output->temporary, output->target) != 0)
        ok = write_failed(output, err);
    if (!ok && output->temporary[0])
        unlink(output->temporary);
    return ok;
}

bool rg_output_save(const char *path, bool binary, const void *bytes, size_t size, rg_error *err)
{
    rg_output output;
    return rg_output_open(&output, path, binary, err) &&
           rg_output_close(&output, rg_output_write(&output, bytes, size, err), err);
}

int rg_scratch_open(char path[RG_PATH_SIZE], rg_error *err)
{
    char own[RG_PATH_SIZE];
    char *name = path ? path : own;
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    snprintf(name, RG_PATH_SIZE, "%s/regolith-XXXXXX", folder);
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0)
        rg_fail(err, "%s: cannot create a temporary file: %s (TMPDIR chooses the folder)", folder,
                strerror(errno));
    else if (!path)
        unlink(name);
    return descriptor;
}
