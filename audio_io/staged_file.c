#include "audio_io/staged_file.h"

#include "audio_io/file_error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,  // As in Linux.
    MAX_NAMES_TRIED = 100000,
    MAX_STEM_BYTES = NAME_MAX - 32,  // Leaves room for a label, a number and an extension.
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *tw_path_extension(const char *path)
{
    const char *name = path + folder_length(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

// Like the system's own calls, those below that return false or -1 leave the cause in errno.

// Takes what snprintf() returned for a path.
static bool fits(int length)
{
    errno = ENAMETOOLONG;
    return length >= 0 && length < PATH_MAX;
}

// Unlike realpath(), this also follows a link to a file that does not exist yet.
static bool follow_links(const char *path, char target[static PATH_MAX])
{
    if (!fits(snprintf(target, PATH_MAX, "%s", path)))
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX], next[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        if (!fits(snprintf(next, PATH_MAX, "%.*s%.*s", link[0] == '/' ? 0 : folder_length(target), target,
                           (int)length, link)))
            return false;
        memcpy(target, next, strlen(next) + 1);
    }
    errno = ELOOP;
    return false;
}

// Creates STEM.LABEL.EXTENSION, numbering the label until the name is free. Only success writes `path`.
static int create_unused(const char *stem, const char *label, const char *extension,
                         char path[static PATH_MAX])
{
    for (int i = 1; i <= MAX_NAMES_TRIED; i++) {
        char number[16] = "", name[PATH_MAX];
        if (i > 1)
            snprintf(number, sizeof number, "-%d", i);
        if (!fits(snprintf(name, sizeof name, "%s.%s%s%s", stem, label, number, extension)))
            return -1;
        const int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0)
            memcpy(path, name, strlen(name) + 1);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

static int create_temporary(TwStagedFile *file, const char *path)
{
    char folder[PATH_MAX];
    if (!follow_links(path, file->target) ||
        !fits(snprintf(folder, PATH_MAX, "%.*s", folder_length(file->target), file->target)))
        return -1;
    return create_unused(folder, "tautwave", ".tmp", file->temporary);
}

TwStatus tw_staged_file_open(TwStagedFile *file, const char *path, TwError *error)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists ? faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 : errno != ENOENT)
        return tw_cannot_write(error, path, strerror(errno));
    if (exists && S_ISDIR(old.st_mode))
        return tw_cannot_write(error, path, strerror(EISDIR));
    file->is_device = exists && S_ISCHR(old.st_mode);
    if (exists && !file->is_device && !S_ISREG(old.st_mode))
        return tw_cannot_write(error, path,
                               "it is a pipe or another special file, and a header has to be written last");

    file->descriptor = file->is_device ? open(path, O_WRONLY | O_CLOEXEC) : create_temporary(file, path);
    if (file->descriptor < 0)
        return tw_cannot_write(error, path, strerror(errno));
    file->name = path;
    if (exists && !file->is_device) {
        // Either may be refused, by a file system without permissions or for a file of someone else's.
        (void)!fchown(file->descriptor, old.st_uid, old.st_gid);
        (void)fchmod(file->descriptor, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return TW_OK;
}

static TwStatus move_to(TwStagedFile *file, const char *path, TwError *error)
{
    if (fsync(file->descriptor) != 0 || rename(file->temporary, path) != 0)
        return tw_cannot_write(error, file->name, strerror(errno));
    file->temporary[0] = '\0';
    return TW_OK;
}

TwStatus tw_staged_file_commit(TwStagedFile *file, TwError *error)
{
    return file->is_device ? TW_OK : move_to(file, file->target, error);
}

TwStatus tw_staged_file_keep(TwStagedFile *file, const char *label, const char *extension,
                             char kept[static PATH_MAX], TwError *error)
{
    const int length = (int)(tw_path_extension(file->target) - file->target);
    const int longest = folder_length(file->target) + MAX_STEM_BYTES;
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", length < longest ? length : longest, file->target);

    // An empty file reserves the name, since rename() would replace whatever it found there.
    const int reserved = create_unused(stem, label, extension, kept);
    if (reserved < 0)
        return tw_cannot_write(error, file->name, strerror(errno));
    close(reserved);
    const TwStatus status = move_to(file, kept, error);
    if (status) {
        unlink(kept);
        kept[0] = '\0';
    }
    return status;
}

void tw_staged_file_discard(TwStagedFile *file)
{
    if (file->name)
        close(file->descriptor);
    if (file->temporary[0])
        unlink(file->temporary);
    file->name = NULL;
    file->temporary[0] = '\0';
}
