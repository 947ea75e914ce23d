// Runs the reader, and takes its reply.
#include "base/error.h"
#include "engine/import/reply.h"
#include "engine/system/module.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const TwModule import_module = {"tautwave-import", "import", "no 3-D model can be read", TW_BAD_FILE};

static TwStatus check_file(const char *path, TwError *error)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return TW_FAIL(error, TW_BAD_FILE, "cannot read \"%s\": %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return TW_FAIL(error, TW_BAD_FILE, "\"%s\" is not a file", path);
    if (file.st_size == 0)
        return TW_FAIL(error, TW_BAD_FILE, "\"%s\" is empty", path);
    if (file.st_size > (off_t)TW_MAX_MODEL_MEGABYTES << 20)
        return TW_FAIL(error, TW_BAD_FILE, "\"%s\" is larger than %d MB; simplify it", path,
                       TW_MAX_MODEL_MEGABYTES);
    return TW_OK;
}

// Returns an errno, or 0. Unlike fork(), this does not stall the host's audio thread with page faults.
static int spawn(const char *program, const char *path, int output, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem)
        return problem;
    problem = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!problem)
        problem = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!problem)
        problem = posix_spawn(process, program, &actions, NULL,
                              (char *[]){(char *)program, (char *)path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool take(int input, void *bytes, size_t n_bytes)
{
    for (size_t done = 0; done < n_bytes;) {
        const ssize_t n = read(input, (char *)bytes + done, n_bytes - done);
        if (n == 0 || (n < 0 && errno != EINTR))
            return false;
        done += n > 0 ? (size_t)n : 0;
    }
    return true;
}

// The header, then the names' pointers, the triangles and the names' text. TW_BAD_FILE if they stop short.
static TwStatus take_triangles(int input, const TwImportReply *reply, TwTriangles **result)
{
    const size_t n_sent = (size_t)reply->n_items * sizeof(TwTriangle) + reply->n_name_bytes;
    TwTriangles *triangles = malloc(sizeof *triangles + (size_t)reply->n_materials * sizeof(char *) + n_sent);
    if (!triangles)
        return TW_NO_MEMORY;
    const char **names = (const char **)(triangles + 1);
    *triangles = (TwTriangles){(TwTriangle *)(names + reply->n_materials),
                               reply->n_items,
                               names,
                               reply->n_materials,
                               {0},
                               {0},
                               reply->unread};
    memcpy(triangles->low, reply->low, sizeof reply->low);
    memcpy(triangles->high, reply->high, sizeof reply->high);
    if (!take(input, triangles->items, n_sent)) {
        free(triangles);
        return TW_BAD_FILE;
    }
    for (int i = 0; i < reply->n_materials; i++)
        names[i] = i > 0 ? strchr(names[i - 1], '\0') + 1 : (const char *)(triangles->items + reply->n_items);
    *result = triangles;
    return TW_OK;
}

// A whole reply is the sign of success, as the host may take the reader's exit status away.
static TwStatus take_reply(int input, const char *path, TwTriangles **triangles, TwError *error)
{
    TwImportReply reply;
    const bool answered = take(input, &reply, sizeof reply);
    if (answered && reply.version != TW_IMPORT_VERSION)
        return TW_FAIL(error, TW_BAD_FILE, "%s, as %s is from another release", import_module.loss,
                       import_module.file);
    if (answered && reply.status != TW_OK)
        return TW_FAIL(error, reply.status, "%s", reply.error.message);
    const TwStatus status = answered ? take_triangles(input, &reply, triangles) : TW_BAD_FILE;
    if (status == TW_BAD_FILE)
        return TW_FAIL(error, status,
                       "\"%s\" seems damaged, or far too complex for its size: %s crashed or gave up on it; "
                       "export it again",
                       path, import_module.file);
    return status == TW_OK ? status : TW_OUT_OF_MEMORY(error);
}

// How the dynamic loader fails.
static bool lacked_a_library(pid_t process)
{
    int ending = 0;
    while (waitpid(process, &ending, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(ending) && WEXITSTATUS(ending) == 127;
}

static TwStatus refuse_start(const char *program, const char *cause, TwError *error)
{
    return TW_FAIL(error, TW_BAD_FILE, "%s, as %s does not start: %s", import_module.loss, program, cause);
}

TwStatus tw_import(const char *path, TwTriangles **triangles, TwError *error)
{
    *triangles = NULL;
    char program[PATH_MAX];
    if (check_file(path, error) != TW_OK || tw_module_path(&import_module, program, error) != TW_OK)
        return TW_BAD_FILE;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return refuse_start(program, strerror(errno), error);
    pid_t process;
    const int problem = spawn(program, path, ends[1], &process);
    close(ends[1]);
    const TwStatus status = problem ? refuse_start(program, strerror(problem), error)
                                    : take_reply(ends[0], path, triangles, error);
    close(ends[0]);
    if (!problem && lacked_a_library(process) && status != TW_OK)
        return refuse_start(program, "assimp is not installed, or memory ran out", error);
    return status;
}
